/** The Admission panel: the open model is the baseline, and each added file asks to join it. */

import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { array, string } from 'valibot';
import type { Policy, RulingView, Verdict } from '../../pkg/faultline';
import { guests } from '../panels/guests';
import { panel } from '../panels/state';
import { TermsForm } from '../service/Choices';
import { startTerms, terms } from '../service/state';
import { createLane } from '../store/lane';
import { keepSignal } from '../store/parts';
import { useJob } from '../store/useJob';
import { activeRule } from '../store/view';
import { JobStatus } from '../ui/JobStatus';
import { toneOf } from '../ui/VerdictMark';
import { namesAndContents } from '../worker/protocol';
import './admission.css';
import { Criteria, Messages, Warnings } from './Criteria';
import { ChooseGuests, RemoveGuest } from './Guests';

const DECISIONS: Record<Verdict, string> = { holds: 'Accepted', violated: 'Refused', unknown: 'Undecided' };

const baselineLane = createLane();
const servicesLane = createLane();

/** The inputs of the baseline that only a new service sends. */
const reservedMessages = signal<string[]>([]);

export function start(): void {
  startTerms();
  keepSignal('reserved', reservedMessages, { shape: array(string()) });
}

function Ruling({ ruling }: { ruling: RulingView }): JSX.Element {
  const { file, error, verdict, criteria, shared, open, warnings } = ruling;
  return (
    <section class="card stack" aria-label={file}>
      <div class="row">
        <h3 class="grow clip">{file}</h3>
        {!error && <span class={`badge ${toneOf(verdict)}`}>{DECISIONS[verdict]}</span>}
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
  const toggle = (toggled: string): void =>
    onChange(inputs.filter((name) => (name === toggled ? !reserved.includes(name) : reserved.includes(name))));
  return (
    <details hidden={!inputs.length}>
      <summary>Messages that only a new service sends ({reserved.length})</summary>
      <div class="stack">
        <p class="hint">Any other message can come at any time, unless the new service is one that sends it.</p>
        {inputs.map((name) => (
          <label class="row">
            <input type="checkbox" checked={reserved.includes(name)} onChange={() => toggle(name)} />
            {name}
          </label>
        ))}
      </div>
    </details>
  );
}

export function Panel(): JSX.Element {
  const reserved = reservedMessages.value;
  const files = guests.value.admission;
  const rule = activeRule.value;
  const rules = rule ? [{ name: rule.title, text: rule.text }] : [];
  const policy: Policy = { rules, reserved, terms: terms.value };
  const baseline = useJob(baselineLane, (call) => call('baseline', policy), [rule, reserved]);
  const rulings = useJob(
    servicesLane,
    files?.length ? (call) => call('admit', ...namesAndContents(files), policy) : undefined,
    [rule, reserved, terms.value, files],
  );
  // They stay while the baseline is checked again, since the user may be ticking them.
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
        <TermsForm />
      </div>
    </>
  );
}
