/** The colored LTS. It follows the stepper, and a click on a state takes the stepper there. */

import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ColorReport } from '../../pkg/faultline';
import { ZOOM_STEP } from '../diagram/DiagramView';
import { follow } from '../run/actions';
import { hovered } from '../run/RunLayer';
import { run } from '../run/state';
import { complain } from '../store/alerts';
import { createLane } from '../store/lane';
import { baseName } from '../store/model';
import { useJob } from '../store/useJob';
import { selected } from '../store/view';
import { Icon, IconButton } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { save } from '../ui/save';
import { count, Sentence } from '../ui/Sentence';
import { scaleToFit, useWidth } from '../ui/useWidth';
import { kinds, meanings } from './marks';
import { ruleText, ruleTitle } from './state';
import { useReply } from './useReply';

const lane = createLane();

const closest = (event: Event, selector: string): SVGElement | null => (event.target as Element).closest(selector);

/** Puts the picture into `frame`, with its states as buttons, and scrolls to the current one. */
function show(frame: HTMLElement, svg: string): void {
  const hadFocus = frame.contains(document.activeElement);
  frame.replaceChildren(new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement);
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
      {Object.entries(kinds(basis)).map(([kind, meaning], index) => (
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
  const [rule, current] = [ruleText.value, run.value];
  const [chosenZoom, setZoom] = useState<number>();
  const frame = useRef<HTMLDivElement>(null);
  const coloring = useJob(lane, (call) => call('colors', rule), [rule]);
  const steps = current?.line.run(current.position);
  const ask = steps && coloring.value && (async () => ({ ...(await lane.call('ltsView', rule, steps)), steps }));
  const view = useReply(ask, [current]);
  const room = useWidth(frame);
  const zoom = chosenZoom ?? scaleToFit(room, Number(/ width="([\d.]+)/.exec(view?.svg ?? '')?.[1] ?? 1));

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
      .then((finding) => follow(current, 0, finding.run?.steps ?? []))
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
          <IconButton icon="minus" label="Smaller" onClick={() => setZoom(Math.max(0.2, zoom / ZOOM_STEP))} />
          <IconButton icon="plus" label="Larger" onClick={() => setZoom(Math.min(3, zoom * ZOOM_STEP))} />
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
