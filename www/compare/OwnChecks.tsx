/** A collaboration that sends the right messages may still get stuck, or leave one of them behind. */

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { useJob } from '../store/useJob';
import { JobStatus } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import { Connection } from '../worker/connection';
import type { ModelFile } from '../worker/protocol';
import { sharedOptions } from './state';

const TITLES: Record<string, string | undefined> = {
  completes: 'The pools can always finish',
  'messages-delivered': 'Every message is received',
};

export function OwnChecks({ files }: { files: readonly ModelFile[] }): JSX.Element {
  const lane = useMemo(() => new Connection(() => ({ files, options: sharedOptions() })), [files]);
  const job = useJob(lane, (call) => call('check'), [files]);
  useLayoutEffect(() => () => lane.end(), [lane]);
  const checks = job.value?.checks.filter(({ name }) => TITLES[name]);
  if (!checks) return <JobStatus doing="Checking the collaboration" job={job} />;
  return (
    <ul class="list checks">
      {checks.map(({ name, finding }) => (
        <li>
          <VerdictMark verdict={finding.verdict} />
          <div>{finding.verdict === 'holds' ? TITLES[name] : <Sentence text={finding.message} />}</div>
        </li>
      ))}
    </ul>
  );
}
