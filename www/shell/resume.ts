/** What the page shows when it loads: what this tab showed before a reload, or else a shared view. */

import { sharedLink, sharedSnapshot, sharedSource } from '../share/start';
import { complain } from '../store/alerts';
import { model, onLeaving } from '../store/model';
import { openSnapshot, storeSnapshot, takeSnapshot } from '../store/snapshot';
import { onHidden } from '../store/storage';
import { loadModule } from '../worker/modules';

/** In the tab's own storage, which ends with the tab. */
const KEY = `faultline.1.view.${location.pathname}`;

/** A snapshot, with the link or file that the tab had then. Version 1 held the two side by side. */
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

/** It is taken out, so that a view which brings the page down does not come back. */
function takeLastView(): Entry | undefined {
  try {
    const entry = JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as Entry;
    sessionStorage.removeItem(KEY);
    return ('hash' in entry ? entry.hash === location.hash : entry.source === sharedSource()) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** Without room for it, a reload leads to the start page. */
function remember(last: Entry | undefined): void {
  try {
    sessionStorage.removeItem(KEY);
    if (model.peek()) storeSnapshot(() => sessionStorage, KEY, takeSnapshot('self'), { source: sharedSource() });
    else if (last && isArriving) sessionStorage.setItem(KEY, JSON.stringify(last));
  } catch {
    // Storage is switched off.
  }
}

export async function resume(): Promise<void> {
  loadModule('lean').catch(complain);
  addEventListener('hashchange', () => void arrive(sharedSnapshot));
  // The address would go on promising a diagram that is no longer shown.
  onLeaving(() => !isArriving && sharedLink() && history.replaceState(null, '', location.pathname + location.search));
  const last = takeLastView();
  onHidden(() => remember(last));
  await arrive(last ? () => last.snapshot ?? last : sharedSnapshot);
}
