/** The colored labelled transition system (LTS). It follows the stepper, and a click on a state takes the stepper there. */

import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ColorReport } from '../../pkg/faultline';
import { count } from '../base/text';
import { parseSvg } from '../base/xml';
import { followSteps } from '../run/actions';
import { run } from '../run/state';
import { complain } from '../store/alerts';
import { createLane } from '../store/lane';
import { baseName } from '../store/names';
import { useJob } from '../store/useJob';
import { hovered, ruleText, selected } from '../store/view';
import { Icon } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { save } from '../ui/save';
import { Sentence } from '../ui/Sentence';
import { useWidth } from '../ui/useWidth';
import { scaleToFit } from '../ui/zoom';
import { ZoomButtons } from '../ui/ZoomButtons';
import { faultyKinds, meanings } from './meanings';
import { ruleTitle } from './state';
import { useReply } from './useReply';

const lane = createLane();

const SMALLEST_ZOOM = 0.2;

const widthOf = (svg = ''): number => Number(/ width="([\d.]+)/.exec(svg)?.[1] ?? 1);

const closest = (event: Event, selector: string): SVGElement | null => (event.target as Element).closest(selector);

/** Puts the picture into `frame`, with its states as buttons, and scrolls to the current one. */
function show(frame: HTMLElement, svg: string): void {
  const hadFocus = frame.contains(document.activeElement);
  frame.replaceChildren(parseSvg(svg));
  for (const state of frame.querySelectorAll<SVGElement>('.state')) {
    const color = ['red', 'green'].find((name) => state.classList.contains(name)) ?? 'undecided';
    state.tabIndex = 0;
    state.role = 'button';
    const faulty = state.matches('.faulty') ? `, faulty: ${state.querySelector('text')?.textContent ?? ''}` : '';
    state.ariaLabel = `State ${state.dataset.state}, ${color}${faulty}`;
  }
  const current = frame.querySelector<SVGElement>('.current');
  current?.scrollIntoView({ block: 'center', inline: 'center' });
  if (hadFocus) current?.focus();
}

function ViewKey({ report: { basis, unknown } }: { report: ColorReport }): JSX.Element {
  const { red, green } = meanings(basis);
  return (
    <p class="hint view-key">
      <strong>
        <Sentence text={ruleTitle.value} />.
      </strong>{' '}
      {unknown && <Sentence text={`A state with a question mark may have any color. ${unknown} `} />}
      Red: {red.toLowerCase()}. Green: {green.toLowerCase()}. Arrows are tasks. Click a state to go there. A diamond
      decides:{' '}
      {Object.entries(faultyKinds(basis)).map(([kind, meaning], index) => (
        <>
          {index > 0 && '; '}
          <b>{kind}</b> {meaning}
        </>
      ))}
      .
    </p>
  );
}

export function StateSpace(): JSX.Element {
  const rule = ruleText.value;
  const current = run.value;
  const [chosenZoom, setZoom] = useState<number>();
  const frame = useRef<HTMLDivElement>(null);
  const coloring = useJob(lane, (call) => call('colors', rule), [rule]);
  const steps = current?.line.run(current.position);
  const ask = steps && coloring.value && (async () => ({ ...(await lane.call('ltsView', rule, steps)), steps }));
  const view = useReply(ask, [current]);
  const room = useWidth(frame);
  const zoom = chosenZoom ?? scaleToFit(room, widthOf(view?.svg));

  useLayoutEffect(() => {
    if (frame.current && view) show(frame.current, view.svg);
    else frame.current?.replaceChildren();
  }, [view?.svg]);
  const pointed = hovered.value ?? selected.value;
  useLayoutEffect(() => {
    for (const move of frame.current?.querySelectorAll<SVGElement>('.move') ?? [])
      move.classList.toggle('pointed', move.dataset.element === pointed);
  }, [view?.svg, pointed]);

  const go = (event: Event): void => {
    const { state, to } = closest(event, '.state, .move')?.dataset ?? {};
    if (!view || !current || !(state ?? to)) return;
    event.preventDefault();
    lane
      .call('runToState', rule, view.steps, Number(state ?? to))
      .then((finding) => followSteps(current, 0, finding.run?.steps ?? []))
      .catch(complain);
  };
  const files = {
    autx: () => lane.call('ltsFile', rule, 'autx'),
    dot: () => lane.call('ltsFile', rule, 'dot'),
    svg: () => Promise.resolve(view?.svg ?? ''),
  };
  return (
    <div class="state-space">
      <div class="row view-bar" hidden={!view}>
        <span class="hint grow clip">
          {view && count(view.states, 'state')}
          {view && !view.isWhole && ' nearby'}
        </span>
        {Object.entries(files).map(([format, text]) => (
          <button
            type="button"
            class="small"
            aria-label={`Save .${format}`}
            onClick={() => save(`${baseName()}-states.${format}`, text())}
          >
            <Icon name="download" /> .{format}
          </button>
        ))}
        <div class="row zoom">
          <ZoomButtons zoom={zoom} smallest={SMALLEST_ZOOM} onZoom={setZoom} />
        </div>
      </div>
      {!coloring.value && (
        <div class="waiting">
          <JobStatus doing="Coloring" job={coloring} />
        </div>
      )}
      <div
        ref={frame}
        class="states"
        style={{ '--zoom': zoom }}
        onClick={go}
        onKeyDown={(event) => event.key === 'Enter' && go(event)}
        onPointerOver={(event) => (hovered.value = closest(event, '.move')?.dataset.element)}
        onPointerLeave={() => (hovered.value = undefined)}
      />
      {coloring.value && <ViewKey report={coloring.value} />}
    </div>
  );
}
