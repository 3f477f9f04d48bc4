/** What the run knows about one element, and the questions that can be asked of it. */

import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Inspection, Status } from '../../pkg/faultline';
import { type Diagram, reveal } from '../diagram/diagram';
import { anchorOf } from '../diagram/geometry';
import { model, nameOf } from '../store/model';
import { panel, selected } from '../store/view';
import { once } from '../ui/clicks';
import { IconButton } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';
import { decide, take, toggleBreakpoint } from './actions';
import { movesAt } from './MovePins';
import { MoveList } from './MoveList';
import { ask, question, useAnswer } from './questions';
import { breakpoints, here, isAtEndOfExcerpt, type Run, run, stepper } from './state';

export const STATUSES: Record<Status, { name: string; tone: string; means: string }> = {
  none: { name: 'None', tone: 'plain', means: 'not reached' },
  active: { name: 'Active', tone: 'info', means: 'can go now' },
  ready: { name: 'Ready', tone: 'warn', means: 'waits for something' },
  enabled: { name: 'Enabled', tone: 'good', means: 'done' },
  disabled: { name: 'Disabled', tone: 'plain', means: 'not taken' },
};

const HISTORY_SHOWN = 6;

function useInspection(id: string): Inspection | undefined {
  const [inspection, setInspection] = useState<Inspection>();
  const current = run.value;
  useEffect(() => {
    let isCurrent = true;
    // It fails only for an element that is gone, and then there is nothing to show.
    if (current)
      stepper.call('inspect', ...here(current), id).then(
        (found) => isCurrent && setInspection(found),
        () => undefined,
      );
    return () => void (isCurrent = false);
  }, [current]);
  return inspection;
}

function History({ inspection: { status, history } }: { inspection: Inspection }): JSX.Element {
  const { name, tone, means } = STATUSES[status];
  const changes = history
    .slice(-HISTORY_SHOWN)
    .map(({ step, status }) => `${STATUSES[status].name}${step ? `\u00a0(step\u00a0${step})` : ''}`);
  return (
    <div>
      <span class={`badge ${tone}`}>{name}</span> <span class="hint">{means}</span>
      {history.length > 1 && (
        <p class="hint history">
          {history.length > HISTORY_SHOWN && '… → '}
          {changes.join(' → ')}
        </p>
      )}
    </div>
  );
}

export function HoverCard({ diagram, id }: { diagram: Diagram; id: string }): JSX.Element | null {
  const [inspection, element] = [useInspection(id), diagram.shown.value.get(id)];
  if (!inspection || !element) return null;
  const [{ x, y }, view] = [anchorOf(element, 'bottom'), diagram.canvas.viewbox()];
  const style = { '--x': `${(x - view.x) * view.scale}px`, '--y': `${(y - view.y) * view.scale}px` };
  return (
    <div class="hover-card floating" role="tooltip" style={style}>
      <strong>{nameOf(id)}</strong>
      <History inspection={inspection} />
    </div>
  );
}

function Command({
  label,
  shortcut,
  act,
  ...rest
}: { label: string; shortcut: string; act: () => void } & JSX.IntrinsicElements['button']): JSX.Element {
  return (
    <button type="button" class="small" title={`${label} (${shortcut})`} onClick={once(act)} {...rest}>
      {label}
    </button>
  );
}

/** The side of the diagram on which the card does not hide its element. */
function freeCorner(diagram: Diagram, id: string): 'left' | 'right' {
  const [element, view] = [diagram.locate(id), diagram.canvas.viewbox()];
  return element && anchorOf(element, 'top').x > view.x + view.width / 2 ? 'left' : 'right';
}

export function ElementCard({ diagram, run, id }: { diagram: Diagram; run: Run; id: string }): JSX.Element {
  const [inspection, answer] = [useInspection(id), useAnswer(id)];
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // After the finder has handed the focus back.
    queueMicrotask(() => card.current?.focus());
    return () => void (question.peek()?.element === id && (question.value = undefined));
  }, []);
  useEffect(() => reveal([id]), []);

  const kind = model.value?.elements.get(id)?.kind;
  const corner = useMemo(() => freeCorner(diagram, id), [diagram.shown.value, inspection]);
  const inside = diagram.inside(id);
  const moves = new Set([...movesAt(diagram, run, id), ...run.view.moves.filter((move) => move.element === id)]);
  const entry = run.view.moves.find((move) => move.entersCall && move.element === id);
  return (
    <section
      ref={card}
      class={`element-card floating stack ${corner}`}
      aria-label={`About ${nameOf(id)}`}
      tabIndex={-1}
    >
      <div class="row">
        <h3 class="grow">{nameOf(id)}</h3>
        <IconButton icon="cross" label="Close" shortcut="Esc" onClick={() => (selected.value = undefined)} />
      </div>
      {inspection && <History inspection={inspection} />}
      {!entry && moves.size > 0 && !isAtEndOfExcerpt.value && <MoveList run={run} only={moves} />}
      <div class="row wrap">
        {(kind === 'flow' || kind === 'message-flow') && (
          <>
            <Command label="Enable" shortcut="E" disabled={!inspection?.canEnable} act={() => decide(id, true)} />
            <Command label="Disable" shortcut="D" disabled={!inspection?.canDisable} act={() => decide(id, false)} />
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
      <JobStatus doing="Searching" job={answer} />
      {answer.value && (
        <p class="callout info" role="status">
          <Sentence text={answer.value.message} />
        </p>
      )}
    </section>
  );
}
