import { useEffect, useState } from 'preact/hooks';
import { complain } from './alerts';

/**
 * The answer to a quick call, which is made again whenever one of `inputs` changes. The last answer stays until the
 * next arrives, and one that was overtaken is dropped. Without `ask` there is none.
 */
export function useLatest<T>(ask: (() => Promise<T>) | undefined, inputs: unknown[]): T | undefined {
  const [answer, setAnswer] = useState<T>();
  useEffect(() => {
    let isWanted = true;
    if (!ask) setAnswer(undefined);
    ask?.().then((value) => isWanted && setAnswer(value), complain);
    return () => {
      isWanted = false;
    };
  }, inputs);
  return answer;
}
