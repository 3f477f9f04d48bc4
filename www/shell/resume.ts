/** What the page shows when it loads: what this tab showed before a reload, or else a shared view. */

import { sharedLink, sharedSnapshot, sharedSource } from '../share/received';
import { complain } from '../store/alerts';
import { model, onLeaving } from '../store/model';
import { openSnapshot, storeSnapshot, takeSnapshot } from '../store/snapshot';
import { onHidden, readStoredJson, removeStored, writeStored } from '../store/storage';
import { loadModule } from '../worker/modules';

const storageKey = (): string => `faultline.1.view.${location.pathname}`;

/** A snapshot with the `source` of the link or file that the tab had then. Version 1 held the two side by side. */
type Entry = { source: string; snapshot?: undefined } | { hash: string; snapshot: unknown };

let isArriving = false;

async function arrive(snapshot: () => unknown): Promise<void> {
  isArriving = true;
  try {
    const found = await snapshot();
    if (found) await openSnapshot(found);
  } catch (error) {
    complain(error);
  } finally {
    isArriving = false;
  }
}

/** The entry is taken out, so that a view which brings the page down does not come back. */
function takeLastView(): Entry | undefined {
  const stored = readStoredJson('sessionStorage', storageKey());
  removeStored('sessionStorage', storageKey());
  if (!(stored instanceof Object)) return undefined;
  const entry = stored as Entry;
  const isOfThisAddress = 'hash' in entry ? entry.hash === location.hash : entry.source === sharedSource();
  return isOfThisAddress ? entry : undefined;
}

/** Without room for it, a reload leads to the start page. */
function remember(last: Entry | undefined): void {
  removeStored('sessionStorage', storageKey());
  if (model.peek()) storeSnapshot('sessionStorage', storageKey(), takeSnapshot('self'), { source: sharedSource() });
  else if (last && isArriving) writeStored('sessionStorage', storageKey(), JSON.stringify(last));
}

/** The address would go on promising a diagram that is no longer shown. */
function dropLinkFromAddress(): void {
  if (!isArriving && sharedLink()) history.replaceState(null, '', location.pathname + location.search);
}

export async function resume(): Promise<void> {
  loadModule('lean').catch(complain);
  addEventListener('hashchange', () => void arrive(sharedSnapshot));
  onLeaving(dropLinkFromAddress);
  const last = takeLastView();
  onHidden(() => remember(last));
  await arrive(last ? () => last.snapshot ?? last : sharedSnapshot);
}
