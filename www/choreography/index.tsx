/** Whether the participants can keep to a choreography, what each of them does, and how to mend it. */

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Projection, TraceRelation } from '../../pkg/faultline';
import { startComparing } from '../compare/state';
import { mainDiagram } from '../diagram/main';
import { panel, useFailureCount } from '../panels/state';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { keepSignal } from '../store/parts';
import { useJob } from '../store/useJob';
import { Assumptions } from '../ui/Assumptions';
import { JobStatus } from '../ui/JobStatus';
import { NumberField } from '../ui/NumberField';
import './choreography.css';
import { FailureLayer } from './FailureLayer';
import { Peers, showPeers } from './Peers';
import { Repair } from './Repair';
import { closeView, explainedFailure, isViewOpen, SETTING, setting } from './state';
import { Verdicts } from './Verdicts';

const checker = createLane();
const projector = createLane();

const LARGEST_MAILBOX = 100;

const NOTIONS: Record<TraceRelation, string> = {
  same: 'Exactly what is drawn',
  'no-more': 'No more than is drawn',
  'no-less': 'No less than is drawn',
};

/** Chooses among the choreographies of a file. */
function ChoreographyChoice({ projections }: { projections: readonly Projection[] }): JSX.Element {
  const diagram = mainDiagram.value;
  const followWithPeers = (id: string | undefined): void => {
    const projection = projections.find((other) => other.id === id);
    if (projection && isViewOpen('peers')) showPeers(projection.id, projection.title);
  };
  const choose = (id: string): void => {
    setting.value = { ...setting.peek(), choreography: id || undefined };
    followWithPeers(id);
    const sheet = diagram?.sheets.peek().find(({ subject }) => subject.id === id);
    if (sheet) void diagram?.show(sheet);
  };

  // The diagram's own list of sheets switches the choreography too.
  const drawn = diagram?.sheet.value?.subject.id;
  const before = useRef(drawn);
  useLayoutEffect(() => {
    const isSwitch = before.current && before.current !== drawn && projections.some(({ id }) => id === drawn);
    before.current = drawn ?? before.current;
    if (!isSwitch) return;
    const chosen = setting.peek().choreography;
    if (chosen && chosen !== drawn) setting.value = { ...setting.peek(), choreography: drawn };
    followWithPeers(drawn);
  }, [drawn]);
  return (
    <select
      aria-label="Choreography"
      value={setting.value.choreography ?? ''}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      <option value="">All {projections.length} choreographies of this file</option>
      {projections.map(({ id, title }) => (
        <option value={id}>{title}</option>
      ))}
    </select>
  );
}

function Settings(): JSX.Element {
  const current = setting.value;
  return (
    <div class="stack peer-settings">
      <label class="row">
        <span class="grow">Mailbox size</span>
        <NumberField
          required
          min={1}
          max={LARGEST_MAILBOX}
          value={current.bound}
          onChange={(bound) => (setting.value = { ...current, bound })}
        />
      </label>
      <label class="row">
        <span class="grow">They must send</span>
        <select
          value={current.notion}
          onChange={({ currentTarget }) =>
            (setting.value = { ...current, notion: currentTarget.value as TraceRelation })
          }
        >
          {Object.entries(NOTIONS).map(([notion, title]) => (
            <option value={notion}>{title}</option>
          ))}
        </select>
      </label>
    </div>
  );
}

export function start(): void {
  keepSignal('peers', setting, { shape: SETTING });
  startComparing();
}

export function Panel(): JSX.Element {
  const asked = setting.value;
  const diagram = mainDiagram.value;
  const job = useJob(checker, (call) => call('realize', asked), [asked]);
  const projecting = useJob(projector, (call) => call('projections'), []);
  const projections = projecting.value ?? [];
  const failures = job.value?.filter(({ finding }) => finding.verdict === 'violated') ?? [];
  useFailureCount('peers', failures.length);
  useLayoutEffect(() => {
    explainedFailure.value = failures[0];
    closeView('chart');
    closeView('repair');
  }, [job.value]);

  return (
    <>
      {projections.length > 1 && <ChoreographyChoice projections={projections} />}
      <JobStatus doing="Checking the peers" job={job} />
      {job.value && (
        <Verdicts checks={job.value}>{failures.some(({ name }) => name === 'async') && <Repair />}</Verdicts>
      )}
      <Settings />
      {job.status !== 'failed' && <JobStatus doing="Making the peers" job={projecting} />}
      {projections
        .filter(({ id }) => (asked.choreography ?? id) === id)
        .map((projection) => (
          <Peers key={projection.id} projection={projection} isOnlyOne={projections.length === 1} />
        ))}
      <Assumptions texts={model.value?.assumptions} />
      {diagram && explainedFailure.value && panel.value === 'peers' && (
        <FailureLayer diagram={diagram} failure={explainedFailure.value} />
      )}
    </>
  );
}
