/** The status of one element in the run, and how that came about. */

import type { JSX } from 'preact';
import type { Inspection, Status, StatusChange } from '../../pkg/faultline';
import type { Diagram } from '../diagram/diagram';
import { anchorOf } from '../diagram/geometry';
import { nameOf } from '../store/names';
import { useLatest } from '../store/useLatest';
import { Condition } from './Condition';
import { type Run, run, runSoFar, stepper } from './state';

export const STATUSES: Record<Status, { name: string; tone: string; means: string }> = {
  none: { name: 'None', tone: 'plain', means: 'not reached' },
  active: { name: 'Active', tone: 'info', means: 'can go now' },
  ready: { name: 'Ready', tone: 'warn', means: 'waits for something' },
  enabled: { name: 'Enabled', tone: 'good', means: 'done' },
  disabled: { name: 'Disabled', tone: 'plain', means: 'not taken' },
};

const HISTORY_SHOWN = 6;

export function useInspection(id: string): Inspection | undefined {
  const current = run.value;
  // It fails only for an element that is gone, and then there is nothing to show.
  const inspect = (now: Run): Promise<Inspection | undefined> =>
    stepper.call('inspect', ...runSoFar(now), id).catch(() => undefined);
  return useLatest(current && (() => inspect(current)), [current]);
}

export function StatusBadge({ status }: { status: Status }): JSX.Element {
  const { name, tone, means } = STATUSES[status];
  return (
    <>
      <span class={`badge ${tone}`}>{name}</span> <span class="hint">{means}</span>
    </>
  );
}

function describeChange({ step, status }: StatusChange): string {
  const { name } = STATUSES[status];
  return step ? `${name}\u00a0(step\u00a0${step})` : name;
}

export function StatusHistory({ inspection: { status, history } }: { inspection: Inspection }): JSX.Element {
  return (
    <div>
      <StatusBadge status={status} />
      {history.length > 1 && (
        <p class="hint history">
          {history.length > HISTORY_SHOWN && '… → '}
          {history.slice(-HISTORY_SHOWN).map(describeChange).join(' → ')}
        </p>
      )}
    </div>
  );
}

export function HoverCard({ diagram, id }: { diagram: Diagram; id: string }): JSX.Element | null {
  const inspection = useInspection(id);
  const element = diagram.shown.value.get(id);
  if (!inspection || !element) return null;
  const { x, y } = anchorOf(element, 'bottom');
  const view = diagram.canvas.viewbox();
  const style = { '--x': `${(x - view.x) * view.scale}px`, '--y': `${(y - view.y) * view.scale}px` };
  return (
    <div class="hover-card floating" role="tooltip" style={style}>
      <strong>{nameOf(id)}</strong>
      {run.value && <Condition view={run.value.view} element={id} />}
      <StatusHistory inspection={inspection} />
    </div>
  );
}
