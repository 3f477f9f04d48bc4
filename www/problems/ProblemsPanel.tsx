/** The verdicts, which appear by themselves. */

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { Overview } from '../../pkg/faultline';
import { Explorer } from '../explorer/Explorer';
import { useCount } from '../store/counts';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { useJob } from '../store/useJob';
import { isSettled } from '../store/view';
import { Assumptions } from '../ui/Assumptions';
import { JobStatus } from '../ui/JobStatus';
import { count, Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import type { Call } from '../worker/connection';
import { Card } from './Card';
import { focused, type Item, itemsOf, marked } from './findings';
import { Fixes, useFixes } from './fixes';
import './problems.css';
import { Settings } from './Settings';

const checker = createLane();

async function runChecks(call: Call): Promise<Overview> {
  const overview = await call('check');
  // A worker never gives memory back.
  checker.end();
  return overview;
}

/** What "no problems" rests on. It is every way only if the user has set no bound. */
function assurance(): string {
  const { instances, repeats } = model.value?.options ?? {};
  const bounds = [instances && count(instances, 'instance'), repeats && count(repeats, 'repeat')].filter(Boolean);
  return bounds.length
    ? `Faultline tried the ways with at most ${bounds.join(' and ')}, as you have set.`
    : 'Faultline tried every way through this diagram.';
}

function Headline({ problems, rest }: { problems: readonly Item[]; rest: readonly Item[] }): JSX.Element {
  const faults = problems.filter(({ level }) => level === 'violated').length;
  const warnings = problems.length - faults;
  const found = [faults && count(faults, 'problem'), warnings && count(warnings, 'warning')]
    .filter(Boolean)
    .join(' and ');
  if (found) return <h2>{found} found</h2>;
  const isEmpty = [...(model.value?.elements.values() ?? [])].every(({ kind }) => kind === 'pool' || kind === 'lane');
  if (isEmpty && rest.every(({ level }) => level === 'holds')) return <h2>Nothing to check: the process is empty</h2>;
  const isSure = rest.every(({ level }) => level === 'holds');
  return (
    <div class={`callout ${isSure ? 'good' : 'plain'}`}>
      <h2>{isSure ? 'No problems found' : 'No full answer'}</h2>
      <p>{isSure ? assurance() : 'No problem was found, but not everything could be checked.'}</p>
    </div>
  );
}

export function ProblemsPanel(): JSX.Element {
  const job = useJob(checker, runChecks, []);
  const [problems, rest] = useMemo(
    () => (job.value ? itemsOf(job.value, model.peek()?.files[0]?.name) : [[], []]),
    [job.value],
  );
  const fixes = useFixes(!!job.value && problems.length > 0);
  useCount('problems', problems.length);
  useLayoutEffect(() => {
    [marked.value, focused.value] = [problems, undefined];
    isSettled.value = !!job.value?.checks.every(({ finding }) => finding.verdict !== 'unknown');
  }, [problems]);

  return (
    <>
      <div aria-live="polite">
        <JobStatus doing="Checking" job={job} />
        {job.value && <Headline problems={problems} rest={rest} />}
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
      <ul class="list checks" hidden={!rest.length}>
        {rest.map(({ title, level, check, finding }) => (
          <li key={check} data-check={check} data-verdict={finding.verdict} title={finding.message}>
            <VerdictMark verdict={finding.verdict} />
            <div>
              {title}
              {level !== 'holds' && (
                <p class="hint">
                  <Sentence text={finding.message} />
                </p>
              )}
            </div>
          </li>
        ))}
      </ul>
      <div class="fix-search" data-status={fixes.status}>
        <JobStatus doing="Looking for fixes" job={fixes} />
      </div>
      <div class="more">
        <Assumptions texts={model.value?.assumptions ?? []} />
        <Settings />
        <Explorer />
      </div>
    </>
  );
}
