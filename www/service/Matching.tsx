/** Whether a partner fits: the one that is drawn, or one from a file. */

import type { ComponentChildren, JSX } from 'preact';
import type { Brief, MatchFinding, Verdict } from '../../pkg/faultline';
import { count } from '../base/text';
import { createLane } from '../store/lane';
import { type Job, useJob } from '../store/useJob';
import { Icon } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { pickFiles } from '../ui/pickFiles';
import { Hint, Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import { partnerFile } from './state';
import { EvidenceButtons } from './Verdicts';

const drawnLane = createLane();
const fileLane = createLane();

/** A longer run shows its end, and one that is not short starts folded. */
const MOST_STEPS = 200;
const SHORT_RUN = 12;

const PREDICATES: Record<Verdict, string> = {
  holds: 'matches',
  violated: 'does not match',
  unknown: 'could not be judged',
};

function Result({ job, who, check }: { job: Job<MatchFinding>; who: string; check: string }): JSX.Element | null {
  if (!job.value) return <JobStatus doing="Matching" job={job} />;
  const { finding, run } = job.value;
  const title = `${who} ${PREDICATES[finding.verdict]}`;
  return (
    <div class="card stack" data-check={check} data-verdict={finding.verdict}>
      <div class="row">
        <VerdictMark verdict={finding.verdict} />
        <strong class="grow">{title}</strong>
      </div>
      <Hint text={finding.message} />
      <EvidenceButtons finding={finding} title={title} />
      {!finding.run && run.length > 0 && (
        <details open={run.length <= SHORT_RUN}>
          <summary>The run on which it fails ({count(run.length, 'step')})</summary>
          <ol class="service-run hint" start={Math.max(1, run.length - MOST_STEPS + 1)}>
            {run.slice(-MOST_STEPS).map((step) => (
              <li>
                <Sentence text={step} />
              </li>
            ))}
          </ol>
        </details>
      )}
    </div>
  );
}

interface MatchingProps {
  brief: Brief;
  hasDrawnPartner: boolean;
  /** Other ways to try a partner. */
  children: ComponentChildren;
}

export function Matching({ brief, hasDrawnPartner, children }: MatchingProps): JSX.Element {
  const file = partnerFile.value;
  const drawn = useJob(drawnLane, hasDrawnPartner ? (call) => call('matchDrawn', brief) : undefined, [brief]);
  const given = useJob(fileLane, file && ((call) => call('matchPartner', brief, file.name, file.bytes)), [brief, file]);
  return (
    <>
      <Result job={drawn} who="The drawn partner" check="drawn-partner-matches" />
      <div class="row wrap">
        {children}
        <button
          type="button"
          title="A BPMN diagram, a net or a BPEL process"
          onClick={() => pickFiles(([first]) => (partnerFile.value = first))}
        >
          <Icon name="upload" /> Check a partner's file
        </button>
      </div>
      <Result job={given} who={file?.name ?? ''} check="matches" />
    </>
  );
}
