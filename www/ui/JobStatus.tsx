import type { JSX } from 'preact';
import { count } from '../base/text';
import { explain } from '../store/alerts';
import type { Job } from '../store/useJob';
import { Refusal } from '../worker/errors';

interface BusyProps {
  /** Such as "Checking". */
  doing: string;
  job: Pick<Job<unknown>, 'progress' | 'cancel'>;
}

export function Busy({ doing, job }: BusyProps): JSX.Element {
  const states = job.progress.value?.states;
  return (
    <div class="busy">
      <span class="spinner" />
      <span class="grow">
        {doing}… {!!states && <span class="muted">{count(states, 'state')}</span>}
      </span>
      <button type="button" class="small" onClick={job.cancel}>
        Cancel
      </button>
    </div>
  );
}

/** A job's progress, error or cancellation. Nothing once it is done. */
export function JobStatus({ doing, job }: { doing: string; job: Job<unknown> }): JSX.Element | null {
  if (job.status === 'running') return <Busy doing={doing} job={job} />;
  if (job.status === 'failed') {
    return (
      <p class="callout bad" role="alert">
        {explain(job.error)}{' '}
        {!(job.error instanceof Refusal) && (
          <button type="button" class="small" onClick={job.retry}>
            Try again
          </button>
        )}
      </p>
    );
  }
  if (job.status !== 'cancelled') return null;
  return (
    <div class="row">
      <span class="grow muted">{doing} was cancelled.</span>
      <button type="button" class="small" onClick={job.retry}>
        Start again
      </button>
    </div>
  );
}
