/** The diagram as a fix would leave it, with what changes marked. */

import type { JSX } from 'preact';
import type { Suggestion } from '../../pkg/faultline';
import { MarkedDiagram } from '../diagram/MarkedDiagram';
import { useJob } from '../store/useJob';
import { JobStatus } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';
import type { Connection } from '../worker/connection';

interface PreviewProps {
  suggestion: Suggestion;
  lane: Connection;
  action: JSX.Element;
}

export function FixPreview({ suggestion: { fix, text }, lane, action }: PreviewProps): JSX.Element {
  const job = useJob(lane, async (call) => [await call('previewFix', text)], [text]);
  return (
    <div class="fix-preview below">
      <div class="row view-bar">
        <p class="grow">
          <Sentence text={`${fix.title}.`} /> <span class="muted">What changes is green.</span>
        </p>
        {action}
      </div>
      {job.value ? (
        <MarkedDiagram texts={job.value} ids={fix.elements} mark="fixed" />
      ) : (
        <JobStatus doing="Drawing" job={job} />
      )}
    </div>
  );
}
