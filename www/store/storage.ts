/** The browser's storage, which may be full or switched off. Nothing here throws. */

/** The local storage is shared by all tabs. The session storage is one tab's own, and ends with it. */
export type StorageArea = 'localStorage' | 'sessionStorage';

/** Even naming the storage throws where it is switched off. */
function attempt<T>(area: StorageArea, use: (storage: Storage) => T): T | undefined {
  try {
    return use(globalThis[area]);
  } catch {
    return undefined;
  }
}

export function readStored(area: StorageArea, key: string): string | undefined {
  return attempt(area, (storage) => storage.getItem(key)) ?? undefined;
}

/** Undefined if the entry is missing or no JSON. */
export function readStoredJson(area: StorageArea, key: string): unknown {
  return attempt(area, (storage): unknown => JSON.parse(storage.getItem(key) ?? 'null')) ?? undefined;
}

/** Tells whether it could. */
export function writeStored(area: StorageArea, key: string, text: string): boolean {
  const isWritten = attempt(area, (storage) => {
    storage.setItem(key, text);
    return true;
  });
  return isWritten ?? false;
}

export function removeStored(area: StorageArea, key: string): void {
  attempt(area, (storage) => storage.removeItem(key));
}

/** The entries of the local storage whose keys begin so, in the order of their keys. */
export function storedUnder(prefix: string): [key: string, text: string][] {
  const keys = attempt('localStorage', (storage) => Object.keys(storage)) ?? [];
  const wanted = keys.filter((key) => key.startsWith(prefix)).sort();
  return wanted.map((key) => [key, readStored('localStorage', key) ?? '']);
}

/** An ending for a key, so that two tabs which write in the same millisecond do not take the same one. */
export const randomSuffix = (): string => Math.random().toString(36).slice(2);

/** Calls back when another tab has changed an entry whose key begins so, or has cleared the storage. */
export function onStored(prefix: string, changed: () => void): void {
  addEventListener('storage', ({ key }) => {
    if (key === null || key.startsWith(prefix)) changed();
  });
}

/** Calls back at each last chance to store something: a browser may end a hidden tab without another word. */
export function onHidden(store: () => void): void {
  addEventListener('pagehide', store);
  document.addEventListener('visibilitychange', () => {
    if (document.hidden) store();
  });
}

/** Has the browser ask before it leaves the page, whenever work would be lost. */
export function askBeforeLeaving(isWorkAtRisk: () => boolean): void {
  addEventListener('beforeunload', (event) => {
    if (isWorkAtRisk()) event.preventDefault();
  });
}
