/** The entries of the browser's storage whose keys begin so, in order. There are none if it is switched off. */
export function storedUnder(prefix: string): [key: string, text: string][] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.sort().map((key) => [key, localStorage.getItem(key) ?? '']);
  } catch {
    return [];
  }
}

/** Calls back when another tab has changed such an entry. */
export function onStored(prefix: string, changed: () => void): void {
  addEventListener('storage', ({ key }) => (key === null || key.startsWith(prefix)) && changed());
}

/** Calls back at each last chance to store something: a browser may end a hidden tab without another word. */
export function onHidden(store: () => void): void {
  addEventListener('pagehide', store);
  document.addEventListener('visibilitychange', () => document.hidden && store());
}
