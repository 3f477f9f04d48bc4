/** The verdicts, which appear by themselves. */

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { counts } from '../base/text';
import { Explorer } from '../explorer/Explorer';
import { useFailureCount } from '../panels/state';
import { isPoolOrLane } from '../store/elements';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { useJob } from '../store/useJob';
import { areChecksConclusive } from '../store/view';
import { Assumptions } from '../ui/Assumptions';
import { JobStatus } from '../ui/JobStatus';
import { Hint } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import { Card } from './Card';
import { type Items, itemsOf } from './findings';
import { Fixes, useFixes } from './fixes';
import { Notes } from './Notes';
import './problems.css';
import { Settings } from './Settings';
import { focusedProblem, markedProblems } from './state';

const checker = createLane();

const NO_ITEMS: Items = { problems: [], notes: [], otherChecks: [] };

/** What "no problems" rests on. It is every way only if the user has set no bound. */
function assurance(): string {
  const { instances, repeats } = model.value?.options ?? {};
  const bounds = counts({ instance: instances, repeat: repeats });
  return bounds
    ? `Faultline tried the ways with at most ${bounds}, as you have set.`
    : 'Faultline tried every way through this diagram.';
}

function Headline({ problems, otherChecks }: Omit<Items, 'notes'>): JSX.Element {
  const faults = problems.filter(({ level }) => level === 'violated').length;
  const found = counts({ problem: faults, warning: problems.length - faults });
  if (found) return <h2>{found} found</h2>;
  const isSure = otherChecks.every(({ level }) => level === 'holds');
  const isEmpty = [...(model.value?.elements.values() ?? [])].every(isPoolOrLane);
  if (isEmpty && isSure) return <h2>Nothing to check: the process is empty</h2>;
  return (
    <div class={`callout ${isSure ? 'good' : 'plain'}`}>
      <h2>{isSure ? 'No problems found' : 'No full answer'}</h2>
      <p>{isSure ? assurance() : 'No problem was found, but not everything could be checked.'}</p>
    </div>
  );
}

export function ProblemsPanel(): JSX.Element {
  const job = useJob(checker, () => checker.callAndEnd('check'), []);
  const { problems, notes, otherChecks } = useMemo(
    () => (job.value ? itemsOf(job.value, model.peek()?.files[0]?.name) : NO_ITEMS),
    [job.value],
  );
  const fixes = useFixes(problems);
  useFailureCount('problems', problems.length);
  useLayoutEffect(() => {
    markedProblems.value = problems;
    focusedProblem.value = undefined;
    areChecksConclusive.value = !!job.value?.checks.every(({ finding }) => finding.verdict !== 'unknown');
  }, [job.value]);

  return (
    <>
      <div aria-live="polite">
        <JobStatus doing="Checking" job={job} />
        {job.value && <Headline problems={problems} otherChecks={otherChecks} />}
      </div>
      {problems.length > 0 && (
        <ol class="list problems">
          {problems.map((item, index) => (
            <Card key={item.check ?? index} item={item} index={index}>
              <Fixes item={item} all={problems} found={fixes.value ?? []} />
            </Card>
          ))}
        </ol>
      )}
      <ul class="list checks" hidden={!otherChecks.length}>
        {otherChecks.map(({ title, level, check, finding }) => (
          <li key={check} data-check={check} data-verdict={finding.verdict} title={finding.message}>
            <VerdictMark verdict={finding.verdict} />
            <div>
              {title}
              {level !== 'holds' && <Hint text={finding.message} />}
            </div>
          </li>
        ))}
      </ul>
      <div class="fix-search" data-status={fixes.status}>
        <JobStatus doing="Looking for fixes" job={fixes} />
      </div>
      <div class="more">
        <Notes notes={notes} />
        <Assumptions texts={model.value?.assumptions ?? []} />
        <Settings />
        <Explorer />
      </div>
    </>
  );
}
