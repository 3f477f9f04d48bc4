import { useEffect, useRef, useState } from 'preact/hooks';
import { complain } from '../store/alerts';
import { model } from '../store/model';
import { ruleText } from '../store/view';

/**
 * The reply to a quick question about colors that a worker already has. Unlike a job, it never ends that worker, and
 * the last reply stays on the screen until the next arrives, unless the model or the rule has changed.
 */
export function useReply<T>(ask: (() => Promise<T>) | undefined, inputs: unknown[]): T | undefined {
  const [reply, setReply] = useState<{ about: unknown[]; value: T }>();
  const queue = useRef(Promise.resolve());
  const about = [model.value, ruleText.value];
  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current
      .then(async () => {
        if (!isWanted || !ask) return;
        const value = await ask();
        if (isWanted) setReply({ about, value });
      })
      .catch(complain);
    return () => {
      isWanted = false;
    };
  }, [...about, !ask, ...inputs]);
  const isCurrent = !!reply?.about.every((part, index) => part === about[index]);
  return ask && isCurrent ? reply?.value : undefined;
}
