import type { JSX } from 'preact';
import type { Goal, ServicePool } from '../../pkg/faultline';
import { clamp } from '../base/numbers';
import { model } from '../store/model';
import { NumberField } from '../ui/NumberField';
import './service.css';
import { chosenPool, terms, TOGETHER } from './state';

const MAX_BOUND = 255;

export function PoolChoice({ pools, pool }: { pools: ServicePool[]; pool: string | undefined }): JSX.Element | null {
  if (pools.length < 2) return null;
  const all = [...(model.value?.elements.values() ?? [])].filter(({ kind }) => kind === 'pool');
  return (
    <label class="row">
      <span class="muted">The service is</span>
      <select class="grow" value={pool} onChange={({ currentTarget }) => (chosenPool.value = currentTarget.value)}>
        {pools.map(({ id, name }) => (
          <option value={id}>{name || id}</option>
        ))}
        {all.length > pools.length && <option value={TOGETHER}>All drawn pools together</option>}
      </select>
    </label>
  );
}

const validBound = (entered: number): number => clamp(Math.round(entered) || 1, 1, MAX_BOUND);

function setBound(bound = 1): void {
  if (bound !== terms.peek().bound) terms.value = { ...terms.peek(), bound };
}

/** What a partner has to achieve. */
export function TermsForm(): JSX.Element {
  return (
    <details>
      <summary>Goal and message bound</summary>
      <div class="service-choices">
        <label>
          <span>Goal</span>
          <select
            value={terms.value.goal}
            onChange={({ currentTarget }) => (terms.value = { ...terms.value, goal: currentTarget.value as Goal })}
          >
            <option value="deadlock-free">Never get stuck</option>
            <option value="terminating">Always able to finish</option>
          </select>
        </label>
        <label title="The most messages of one kind that may wait at a time">
          <span>Message bound</span>
          <NumberField min={1} max={MAX_BOUND} value={terms.value.bound} correct={validBound} onChange={setBound} />
        </label>
      </div>
    </details>
  );
}
