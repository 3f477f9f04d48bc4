/** DMN files that are open without a process: a decision in place of the diagram, and the findings of all. */

import type { JSX } from 'preact';
import { counts } from '../base/text';
import { useFailureCount } from '../panels/state';
import { JobStatus } from '../ui/JobStatus';
import { DecisionScreen } from './DecisionScreen';
import './decisions.css';
import { Cards } from './findings';
import { decisions, useDecisions } from './state';

export function LoneDecision(): JSX.Element {
  return <DecisionScreen />;
}

function Headline({ errors, warnings }: { errors: number; warnings: number }): JSX.Element {
  const { cards = [], decisions: all = [] } = decisions.value ?? {};
  const found = counts({ problem: errors, warning: warnings });
  if (found) return <h2>{found} found</h2>;
  if (all.every(({ tables }) => !tables.length)) return <h2>Nothing to check: there is no decision table</h2>;
  const isSure = cards.every(({ finding }) => finding.kind !== 'decision-unchecked');
  return (
    <div class={`callout ${isSure ? 'good' : 'plain'}`}>
      <h2>{isSure ? 'No problems found' : 'No full answer'}</h2>
      <p>
        {isSure
          ? 'Faultline looked for gaps, overlaps and rules that never hit.'
          : 'No problem was found, but not everything could be checked.'}
      </p>
    </div>
  );
}

export function LoneProblems(): JSX.Element {
  const job = useDecisions();
  const cards = decisions.value?.cards ?? [];
  const amount = (severity: string): number => cards.filter(({ finding }) => finding.severity === severity).length;
  const [errors, warnings] = [amount('error'), amount('warning')];
  useFailureCount('problems', errors + warnings);
  return (
    <>
      <div aria-live="polite">
        <JobStatus doing="Checking" job={job} />
        {decisions.value && <Headline errors={errors} warnings={warnings} />}
      </div>
      <Cards cards={cards} />
      <p class="hint">Drop the process that calls these decisions, to check them together.</p>
    </>
  );
}
