/** The Admission panel: the open model is the baseline, and each added file asks to join it. */

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { array, string } from 'valibot';
import type { Policy, RulingView } from '../../pkg/faultline';
import { terms } from '../service/state';
import { Terms } from '../service/Choices';
import { createLane } from '../store/lane';
import { kept } from '../store/parts';
import { useJob } from '../store/useJob';
import { activeRule, guests, panel } from '../store/view';
import { JobStatus } from '../ui/JobStatus';
import './admission.css';
import { Criteria, Messages, Warnings } from './Criteria';
import { ChooseGuests, RemoveGuest, unzipped } from './Guests';

const DECISIONS = {
  holds: { word: 'Accepted', tone: 'good' },
  violated: { word: 'Refused', tone: 'bad' },
  unknown: { word: 'Undecided', tone: 'plain' },
};

const [baselineLane, servicesLane] = [createLane(), createLane()];

const reservedMessages = kept<string[]>('reserved', array(string()), []);

function Ruling({ ruling }: { ruling: RulingView }): JSX.Element {
  const { file, error, verdict, criteria, shared, open, warnings } = ruling;
  const { word, tone } = DECISIONS[verdict];
  return (
    <section class="card stack" aria-label={file}>
      <div class="row">
        <h3 class="grow clip">{file}</h3>
        {!error && <span class={`badge ${tone}`}>{word}</span>}
        <RemoveGuest host="admission" name={file} />
      </div>
      {error && (
        <p class="callout bad" role="alert">
          {error}
        </p>
      )}
      <Criteria criteria={criteria.filter(({ name, finding }) => name !== 'baseline' || finding.verdict !== 'holds')} />
      <Warnings warnings={warnings} />
      <div>
        <Messages label="Shares with the baseline:" names={shared} />
        <Messages label="Leaves to others:" names={open} />
      </div>
    </section>
  );
}

function Reserved(props: { inputs: string[]; reserved: string[]; onChange: (names: string[]) => void }): JSX.Element {
  const { inputs, reserved, onChange } = props;
  return (
    <details hidden={!inputs.length}>
      <summary>Messages that only a new service sends ({reserved.length})</summary>
      <div class="stack">
        <p class="hint">Any other message can come at any time, unless the new service is one that sends it.</p>
        {inputs.map((name) => (
          <label class="row">
            <input
              type="checkbox"
              checked={reserved.includes(name)}
              onChange={() => onChange(inputs.filter((it) => reserved.includes(it) !== (it === name)))}
            />
            {name}
          </label>
        ))}
      </div>
    </details>
  );
}

export function AdmissionPanel(): JSX.Element {
  const reserved = reservedMessages.value;
  const [files, rule] = [guests.value.admission, activeRule.value];
  const rules = rule ? [{ name: rule.title, text: rule.text }] : [];
  const policy: Policy = { rules, reserved, terms: terms.value };
  const baseline = useJob(baselineLane, (call) => call('baseline', policy), [rule, reserved]);
  const rulings = useJob(
    servicesLane,
    files?.length ? (call) => call('admit', ...unzipped(files), policy) : undefined,
    [rule, reserved, terms.value, files],
  );
  const [inputs, setInputs] = useState<string[]>([]);
  if (baseline.value && baseline.value.inputs !== inputs) setInputs(baseline.value.inputs);
  return (
    <>
      <div>
        <h2>May a new service join?</h2>
        <p class="hint">It must be safe to work with, and the rules of the open model must still hold with it.</p>
      </div>
      <section class="stack" aria-label="Baseline">
        <h3>The baseline by itself</h3>
        <JobStatus doing="Checking" job={baseline} />
        {baseline.value && <Criteria criteria={baseline.value.criteria} isAlone={!reserved.length} />}
        {baseline.value?.criteria.length === 0 && (
          <div class="row">
            <p class="grow hint">It has no rules yet.</p>
            <button type="button" class="small" onClick={() => (panel.value = 'rules')}>
              Write a rule
            </button>
          </div>
        )}
      </section>
      {baseline.status !== 'failed' && <JobStatus doing="Deciding" job={rulings} />}
      {rulings.value?.map((ruling) => (
        <Ruling key={ruling.file} ruling={ruling} />
      ))}
      <ChooseGuests host="admission" label="Add a service" isPrimary={!files?.length} />
      <div class="more">
        <Reserved inputs={inputs} reserved={reserved} onChange={(names) => (reservedMessages.value = names)} />
        <Terms />
      </div>
    </>
  );
}
