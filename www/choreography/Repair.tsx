/** The messages that would make the choreography realizable, or the choice that forbids any. */

import type { JSX } from 'preact';
import type { NoRepair, PeerRepair } from '../../pkg/faultline';
import { count } from '../base/text';
import { zoomTo } from '../diagram/main';
import { MarkedDiagram } from '../diagram/MarkedDiagram';
import { complain } from '../store/alerts';
import { useReopening } from '../store/aside';
import { edit } from '../store/edits';
import { createLane } from '../store/lane';
import { baseName } from '../store/names';
import { useJob } from '../store/useJob';
import { Icon } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { saveBpmn } from '../ui/save';
import { Sentence } from '../ui/Sentence';
import { explainedFailure, setting, showBelow } from './state';

const lane = createLane();

function Refused({ failure: { message, elements } }: { failure: NoRepair }): JSX.Element {
  const show = (): void => {
    const finding = { verdict: 'violated', message, elements, run: undefined } as const;
    explainedFailure.value = { finding, chart: undefined };
    zoomTo(elements);
  };
  return (
    <section class="callout stack warn" aria-label="Repair">
      <h3>No repair by adding messages</h3>
      <p>
        <Sentence text={message} />
      </p>
      <div class="row" hidden={!elements.length}>
        <button type="button" onClick={show}>
          Show where
        </button>
      </div>
    </section>
  );
}

function Mended({ additions, xml, checks }: Extract<PeerRepair, { xml: string }>): JSX.Element {
  const apply = (): void => void edit(() => xml).catch(complain);
  const preview = (): void => {
    const content = (
      <div class="below">
        <p class="view-bar hint">The added messages are green.</p>
        <MarkedDiagram texts={[xml]} ids={additions.map(({ task }) => task)} mark="peer-added" />
      </div>
    );
    showBelow('repair', content);
  };
  useReopening('repair', preview);
  const isClean = checks.every(({ finding }) => finding.verdict === 'holds');
  const reach = checks.some(({ allSizes }) => allSizes === false)
    ? `up to mailbox size ${setting.value.bound}`
    : 'for all mailbox sizes';
  return (
    <section class="callout stack good" aria-label="Repair">
      <h3>Repair: add {count(additions.length, 'message')}</h3>
      <ul class="list">
        {additions.map(({ sender, receiver, message }) => (
          <li>
            <em class="name">{sender}</em> tells <em class="name">{receiver}</em>: {message}
          </li>
        ))}
      </ul>
      <p class="hint">
        {isClean
          ? `Checked: all five checks then pass, ${reach}.`
          : `Checked: it is then realizable ${reach}, but not every other check passes.`}
      </p>
      <div class="row wrap">
        <button type="button" class="primary" onClick={apply}>
          Apply
        </button>
        <button type="button" onClick={preview}>
          Preview
        </button>
        <button type="button" onClick={() => saveBpmn(`${baseName()}-repaired`, Promise.resolve(xml))}>
          <Icon name="download" /> Save
        </button>
      </div>
    </section>
  );
}

export function Repair(): JSX.Element {
  const asked = setting.value;
  const job = useJob(lane, (call) => call('repair', asked), [asked]);
  if (!job.value) return <JobStatus doing="Looking for a repair" job={job} />;
  return 'failure' in job.value ? <Refused failure={job.value.failure} /> : <Mended {...job.value} />;
}
