/** How many states the model has, and which gateway multiplies them. */

import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Exploration } from '../../pkg/faultline';
import { mainDiagram, reveal } from '../diagram/diagram';
import { marksOf, useMarks } from '../diagram/marks';
import { createLane } from '../store/lane';
import { useJob } from '../store/useJob';
import { isSettled, panel } from '../store/view';
import { JobStatus } from '../ui/JobStatus';
import { count, Sentence } from '../ui/Sentence';
import type { Call } from '../worker/connection';

const counter = createLane();

async function explore(call: Call): Promise<Exploration> {
  const found = await call('explore');
  counter.end();
  return found;
}

/** It counts by itself once the checks are done, or earlier when it is opened. */
export function Explorer(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const job = useJob(counter, isOpen || isSettled.value ? explore : undefined, []);
  const { multiplier } = job.value ?? {};
  const { states, transitions, unknown, bound } = job.value?.count ?? {};
  const culprit = isOpen && panel.value === 'problems' ? multiplier?.element : undefined;
  useMarks(
    mainDiagram.value,
    useMemo(() => marksOf(culprit ? [culprit] : [], 'multiplier'), [culprit]),
  );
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
              <button type="button" class="small" onClick={() => reveal([multiplier.element], true)}>
                Show the gateway
              </button>
            </div>
          </div>
        )}
      </div>
    </details>
  );
}
