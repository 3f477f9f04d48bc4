/** The options that define the model: how messages travel, and how often things repeat. */

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Network } from '../../pkg/faultline';
import { createLane } from '../store/lane';
import { hasMessages, model, setOptions } from '../store/model';
import { useJob } from '../store/useJob';
import { JobStatus } from '../ui/JobStatus';
import { NumberField } from '../ui/NumberField';
import { VerdictMark } from '../ui/VerdictMark';

const comparer = createLane();

const NETWORKS: Record<Network, string> = {
  bag: 'In any order',
  pair: 'In order between each two pools',
  causal: 'In order of cause and effect',
  inbox: 'In order for each receiver',
  outbox: 'In order for each sender',
  global: 'In one order for everybody',
  single: 'One at a time',
};

function Networks({ current }: { current: Network }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const job = useJob(comparer, isOpen ? (call) => call('networks') : undefined, []);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Messages arrive {NETWORKS[current].toLowerCase()}</summary>
      <div class="stack" role="radiogroup" aria-label="How messages arrive">
        <p class="hint">The sign tells whether the collaboration works that way.</p>
        {(Object.keys(NETWORKS) as Network[]).map((network) => {
          const result = job.value?.find((other) => other.network === network);
          return (
            <label class="row" data-network={network} data-works={result?.verdict} title={result?.meaning}>
              <input
                type="radio"
                name="network"
                checked={network === current}
                onChange={() => void setOptions({ network })}
              />
              <span class="grow">
                {NETWORKS[network]} <code class="muted">{network}</code>
              </span>
              {result && <VerdictMark verdict={result.verdict} />}
            </label>
          );
        })}
        <JobStatus doing="Comparing" job={job} />
      </div>
    </details>
  );
}

const LARGEST_BOUND = 10;

function Amount({ option, label }: { option: 'instances' | 'repeats'; label: string }): JSX.Element {
  return (
    <label class="row">
      <span class="grow">{label}</span>
      <NumberField
        placeholder="any"
        min={1}
        max={LARGEST_BOUND}
        value={model.value?.options[option]}
        onChange={(most) => setOptions({ [option]: most })}
      />
    </label>
  );
}

export function Settings(): JSX.Element | null {
  const current = model.value;
  if (!current || current.kind === 'net') return null;
  const hasNetwork = current.kind !== 'choreography' && hasMessages(current);
  return (
    <>
      {hasNetwork && <Networks current={current.options.network} />}
      <details>
        <summary>Instances and repeats</summary>
        <div class="stack">
          <p class="hint">Left empty, the verdicts are about every number that the file allows.</p>
          <Amount option="instances" label="Most instances of an activity or process" />
          <Amount option="repeats" label="Most repeats of a non-interrupting event" />
        </div>
      </details>
    </>
  );
}
