import type { ReadonlySignal } from '@preact/signals';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Progress } from '../../pkg/faultline';
import type { Call, Connection } from '../worker/connection';
import { Cancelled } from '../worker/errors';
import { model } from './model';

export interface Job<T> {
  readonly status: 'idle' | 'running' | 'done' | 'failed' | 'cancelled';
  readonly value?: T;
  readonly error?: Error;
  readonly progress: ReadonlySignal<Progress | undefined>;
  readonly cancel: () => void;
  readonly retry: () => void;
}

type Outcome<T> = Pick<Job<T>, 'status' | 'value' | 'error'>;

/**
 * Does `work` on a lane of its own, and again whenever the model or one of `inputs` changes. Work that is overtaken is
 * cancelled, and a result never outlives what it was computed for. Without `work`, the job is idle.
 */
export function useJob<T>(lane: Connection, work: ((call: Call) => Promise<T>) | undefined, inputs: unknown[]): Job<T> {
  const [attempt, setAttempt] = useState(0);
  // A new object for each piece of work, which tells its result from those of earlier ones.
  const ticket = useMemo(() => ({}), [model.value, attempt, !work, ...inputs]);
  const [result, setResult] = useState<{ ticket: object; outcome: Outcome<T> }>();

  useLayoutEffect(() => {
    if (!work) return;
    let isRunning = true;
    const end = (outcome: Outcome<T>): void => {
      if (isRunning) setResult({ ticket, outcome });
      isRunning = false;
    };
    work(lane.call).then(
      (value) => end({ status: 'done', value }),
      (error: Error) => end(error instanceof Cancelled ? { status: 'cancelled' } : { status: 'failed', error }),
    );
    return () => {
      if (isRunning) lane.end();
      isRunning = false;
    };
  }, [ticket]);

  return {
    ...(result?.ticket === ticket ? result.outcome : { status: work ? 'running' : 'idle' }),
    progress: lane.progress,
    cancel: () => lane.end(),
    retry: () => setAttempt(attempt + 1),
  };
}
