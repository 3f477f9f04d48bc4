/** How many states the model has, and which gateway multiplies them. */

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../base/text';
import { mainDiagram, zoomTo } from '../diagram/main';
import { useMark } from '../diagram/marks';
import { panel } from '../panels/state';
import { createLane } from '../store/lane';
import { useJob } from '../store/useJob';
import { areChecksConclusive } from '../store/view';
import { JobStatus } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';

const counter = createLane();

/** It counts by itself once the checks are done, or earlier when it is opened. */
export function Explorer(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const isWanted = isOpen || areChecksConclusive.value;
  const job = useJob(counter, isWanted ? () => counter.callAndEnd('explore') : undefined, []);
  const { multiplier } = job.value ?? {};
  const { states, transitions, unknown, bound } = job.value?.count ?? {};
  const culprit = isOpen && panel.value === 'problems' ? multiplier?.element : undefined;
  useMark(mainDiagram.value, [culprit], 'multiplier');
  return (
    <details class="explorer" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {states && transitions
          ? `${count(BigInt(states), 'state')}, ${count(BigInt(transitions), 'transition')}`
          : 'States and transitions'}{' '}
        {multiplier && <span class="badge warn">very many</span>}
      </summary>
      <div class="stack">
        <JobStatus doing="Counting" job={job} />
        <p class="hint">
          A state is one way that the tokens and messages can lie. A transition is a move from one state to another.{' '}
          {bound} {unknown && <Sentence text={unknown} />}
        </p>
        {multiplier && (
          <div class="callout warn stack">
            <p>
              <Sentence text={multiplier.message} />
            </p>
            <div>
              <button type="button" class="small" onClick={() => zoomTo([multiplier.element])}>
                Show the gateway
              </button>
            </div>
          </div>
        )}
      </div>
    </details>
  );
}
