/** The page follows the system's theme until the user switches. Without storage, that lasts until the page closes. */

import { readStored, writeStored } from '../store/storage';

const KEY = 'faultline.1.theme';

export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  dataset.theme = (dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  writeStored('localStorage', KEY, dataset.theme);
}

export function startTheme(): void {
  const stored = readStored('localStorage', KEY);
  if (stored) document.documentElement.dataset.theme = stored;
}
