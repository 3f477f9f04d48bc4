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

export function OwnChecks({ files }: { files: readonly ModelFile[] }): JSX.Element {
  const lane = useMemo(() => new Connection(() => ({ files, options: sharedOptions() })), [files]);
  const job = useJob(lane, (call) => call('poolChecks'), [files]);
  useLayoutEffect(() => () => lane.end(), [lane]);
  const checks = job.value;
  if (!checks) return <JobStatus doing="Checking the collaboration" job={job} />;
  return (
    <ul class="list checks">
      {checks.map(({ title, finding }) => (
        <li>
          <VerdictMark verdict={finding.verdict} />
          <div>{finding.verdict === 'holds' ? title : <Sentence text={finding.message} />}</div>
        </li>
      ))}
    </ul>
  );
}
