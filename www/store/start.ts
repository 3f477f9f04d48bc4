import { startAside } from './aside';
import { startDetours } from './detour';
import { startDrafts } from './drafts';
import { startEdits } from './edits';
import { askBeforeLeaving } from './storage';
import { hasPendingChanges } from './turns';
import { startView } from './view';

/** Starts all that the store follows: the workspace's own parts, other tabs, and the closing of the page. */
export function startStore(): void {
  startAside();
  startView();
  startDetours();
  startDrafts();
  startEdits();
  askBeforeLeaving(hasPendingChanges);
}
