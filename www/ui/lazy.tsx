import { signal } from '@preact/signals';
import type { FunctionComponent, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { complain } from '../store/alerts';

export interface LazyComponent<Props = object> extends FunctionComponent<Props> {
  /** Fetches the code ahead of its first showing. It resolves once that has ended, well or not. */
  preload(): Promise<void>;
}

/** A component whose code is fetched when it is first shown. `load` is called again only after it has failed. */
export function lazy<Props extends object>(load: () => Promise<FunctionComponent<Props>>): LazyComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | undefined>(undefined);
  let loading: Promise<void> | undefined;

  async function tryToLoad(): Promise<void> {
    try {
      loaded.value = await load();
    } catch {
      loading = undefined;
      complain('A part of the page could not be loaded. Check your connection and reload.');
    }
  }
  const preload = (): Promise<void> => (loading ??= tryToLoad());

  function Lazy(props: Props): JSX.Element | null {
    useEffect(() => void preload(), []);
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : null;
  }
  return Object.assign(Lazy, { preload });
}
