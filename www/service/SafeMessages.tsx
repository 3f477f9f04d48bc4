/** In the Run panel: what the user, as the partner, can send without risk. */

import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { firstIf } from '../base/lists';
import { safety } from '../run/advice';
import { run, runSoFar } from '../run/state';
import { explain } from '../store/alerts';
import { createLane } from '../store/lane';
import { Busy } from '../ui/JobStatus';
import { Hint, Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import { Cancelled } from '../worker/errors';
import { startTerms, steppedBrief } from './state';

/** It keeps the guideline from step to step, so a question that is overtaken is not cancelled. */
const lane = createLane();

const MOST_LISTED = 12;

export const start = startTerms;

export function SafeMessages(): JSX.Element | null {
  const current = run.value;
  const brief = steppedBrief.value;
  const [trouble, setTrouble] = useState<string>();
  useLayoutEffect(() => setTrouble(undefined), [brief]);
  useLayoutEffect(() => {
    if (!current || trouble) return;
    let isWanted = true;
    lane.call('safeMessages', brief, ...runSoFar(current)).then(
      (advice) => {
        if (isWanted) safety.value = { run: current, advice };
      },
      (error) => {
        if (isWanted && !(error instanceof Cancelled)) setTrouble(explain(error));
      },
    );
    return () => {
      isWanted = false;
    };
  }, [current, brief, trouble]);
  useLayoutEffect(() => () => void (safety.value = undefined), []);

  if (trouble) return <p class="hint">It is not known which messages are safe. {trouble}</p>;
  const advice = safety.value?.advice;
  if (!advice) {
    if (!lane.progress.value) return null;
    const cancel = (): void => {
      lane.end();
      setTrouble('The search was cancelled.');
    };
    return <Busy doing="Finding safe messages" job={{ progress: lane.progress, cancel }} />;
  }
  if (advice.lost) {
    return (
      <p class="callout warn" data-safety="lost">
        <Sentence text={advice.lost} />
      </p>
    );
  }
  if (!advice.messages.length) return null;
  const messages = advice.messages.toSorted(firstIf(({ risk }) => !risk));
  return (
    <section class="stack" aria-label="Safe messages">
      <h3>What the partner can safely send now</h3>
      <ul class="list checks">
        {messages.slice(0, MOST_LISTED).map(({ name, risk }) => (
          <li key={name} data-safety={risk ? 'unsafe' : 'safe'}>
            <VerdictMark verdict={risk ? 'violated' : 'holds'} />
            <div class="grow service-check">
              {name}
              {risk && <Hint text={risk} />}
            </div>
          </li>
        ))}
        {messages.length > MOST_LISTED && <li class="hint">And {messages.length - MOST_LISTED} more.</li>}
      </ul>
    </section>
  );
}
