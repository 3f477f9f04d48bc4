/** Why one element has its color, and which steps of the run decided its own. */

import type { JSX } from 'preact';
import { count } from '../base/text';
import { reveal } from '../diagram/main';
import { seek, showRun } from '../run/actions';
import { line } from '../run/state';
import { nameOf } from '../store/names';
import { ruleText, selected } from '../store/view';
import { Sentence } from '../ui/Sentence';
import type { Call } from '../worker/connection';
import { SIGNS } from './meanings';
import { explained } from './state';
import { useReply } from './useReply';

const RUNS = { red: 'Show a red run', green: 'Show a green run', neutral: 'Show an undecided run' };

export function Reason({ id, call }: { id: string; call: Call }): JSX.Element | null {
  const reply = useReply(async () => ({ reason: await call('explainColor', ruleText.value, id) }), [id]);
  if (!reply) return null;
  const { message = `"${nameOf(id)}" has no color.`, examples = [] } = reply.reason ?? {};
  return (
    <div class="stack" role="status">
      <p>
        <Sentence text={message} />
      </p>
      <div class="row wrap">
        {examples.map(({ color, finding }) => (
          <button type="button" class="small" onClick={() => showRun(finding, `A run through ${nameOf(id)}`)}>
            {RUNS[color]}
          </button>
        ))}
        <button type="button" class="small quiet" onClick={() => (explained.value = selected.value = undefined)}>
          All choices
        </button>
      </div>
    </div>
  );
}

/** The run in the stepper, shortened to the steps at which its color was at stake. */
export function KeySteps({ call }: { call: Call }): JSX.Element | null {
  const current = line.value;
  const steps = useReply(current?.length ? () => call('keySteps', ruleText.value, current.run()) : undefined, [
    current,
  ]);
  if (!current || !steps?.length) return null;
  const go = (position: number, element: string): void => {
    seek(position);
    reveal([element]);
  };
  return (
    <details>
      <summary>
        This run in short: {steps.length} of {count(current.length, 'step')}
      </summary>
      <ol class="list key-steps">
        {steps.map(({ position, element, text, color }) => (
          <li key={position}>
            <button type="button" class="quiet" onClick={() => go(position, element)}>
              <span class="muted">{position}</span>
              <span class="grow">
                <Sentence text={text} />
              </span>
              {(color === 'red' || color === 'green') && <span class={`sign sign-${color}`}>{SIGNS[color]}</span>}
            </button>
          </li>
        ))}
      </ol>
    </details>
  );
}
