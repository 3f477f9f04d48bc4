import { useEffect, useState } from 'preact/hooks';

export const TYPING_PAUSE_MS = 300;

/** The value once it has stayed the same for a while, and undefined until then. */
export function useDebounced(value: string, delay: number): string | undefined {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [value]);
  return !delay || settled === value ? value : undefined;
}
