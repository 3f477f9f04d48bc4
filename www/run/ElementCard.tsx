/** What the run knows about one element, and the questions that can be asked of it. */

import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Diagram } from '../diagram/diagram';
import { anchorOf } from '../diagram/geometry';
import { reveal } from '../diagram/main';
import { panel } from '../panels/state';
import { isFlow } from '../store/elements';
import { model } from '../store/model';
import { nameOf } from '../store/names';
import { selected } from '../store/view';
import { once } from '../ui/clicks';
import { IconButton } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { lazy } from '../ui/lazy';
import { Sentence } from '../ui/Sentence';
import { decide, take, toggleBreakpoint } from './actions';
import { Condition } from './Condition';
import { StatusHistory, useInspection } from './Inspection';
import { MoveList } from './MoveList';
import { movesAt } from './MovePins';
import { ask, dropQuestionAbout, useAnswer } from './questions';
import { breakpoints, isAtEndOfExcerpt, type Run } from './state';

const BreakCondition = lazy(async () => (await import('./values/BreakCondition')).BreakCondition);

type CommandProps = { label: string; shortcut: string; act: () => void } & JSX.IntrinsicElements['button'];

function Command({ label, shortcut, act, ...rest }: CommandProps): JSX.Element {
  return (
    <button type="button" class="small" title={`${label} (${shortcut})`} onClick={once(act)} {...rest}>
      {label}
    </button>
  );
}

/** The side of the diagram on which the card does not hide its element. */
function freeSide(diagram: Diagram, id: string): 'left' | 'right' {
  const element = diagram.locate(id);
  const view = diagram.canvas.viewbox();
  return element && anchorOf(element, 'top').x > view.x + view.width / 2 ? 'left' : 'right';
}

export function ElementCard({ diagram, run, id }: { diagram: Diagram; run: Run; id: string }): JSX.Element {
  const inspection = useInspection(id);
  const answer = useAnswer(id);
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // After the finder has handed the focus back.
    queueMicrotask(() => card.current?.focus());
    return () => dropQuestionAbout(id);
  }, []);
  useEffect(() => reveal([id]), []);

  const element = model.value?.elements.get(id);
  const side = useMemo(() => freeSide(diagram, id), [diagram.shown.value, inspection]);
  const inside = diagram.inside(id);
  const moves = new Set([...movesAt(diagram, run, id), ...run.view.moves.filter((move) => move.element === id)]);
  const entry = run.view.moves.find((move) => move.entersCall && move.element === id);
  return (
    <section ref={card} class={`element-card floating stack ${side}`} aria-label={`About ${nameOf(id)}`} tabIndex={-1}>
      <div class="row">
        <h3 class="grow">{nameOf(id)}</h3>
        <IconButton icon="cross" label="Close" shortcut="Esc" onClick={() => (selected.value = undefined)} />
      </div>
      <Condition view={run.view} element={id} />
      {inspection && <StatusHistory inspection={inspection} />}
      {!entry && moves.size > 0 && !isAtEndOfExcerpt.value && <MoveList run={run} only={moves} />}
      <div class="row wrap">
        {element && isFlow(element) && (
          <>
            <Command
              label="Enable"
              shortcut="E"
              disabled={!inspection?.canEnable}
              act={() => decide({ element: id, enable: true })}
            />
            <Command
              label="Disable"
              shortcut="D"
              disabled={!inspection?.canDisable}
              act={() => decide({ element: id, enable: false })}
            />
          </>
        )}
        {entry && <Command label="Enable: step into" shortcut="E" act={() => take(entry)} />}
        {entry && <Command label="Disable: step over" shortcut="D" act={() => ask('stepOver', id)} />}
        <Command label="Why is this waiting?" shortcut="W" act={() => ask('why', id)} />
        <Command label="Take me here" shortcut="T" act={() => ask('goTo', id)} />
        <Command
          label="Break here"
          shortcut="B"
          aria-pressed={breakpoints.value.has(id)}
          act={() => toggleBreakpoint(id)}
        />
        {model.value?.kind === 'bpel' && panel.value !== 'source' && (
          <button type="button" class="small" onClick={() => (panel.value = 'source')}>
            Show source
          </button>
        )}
        {inside && (
          <button type="button" class="small" onClick={() => void diagram.show(inside)}>
            Look inside
          </button>
        )}
      </div>
      {breakpoints.value.has(id) && run.view.values && <BreakCondition element={id} />}
      <JobStatus doing="Searching" job={answer} />
      {answer.value && (
        <p class="callout info" role="status">
          <Sentence text={answer.value.message} />
        </p>
      )}
    </section>
  );
}
