/**
 * Workspaces with work that exists nowhere else. They outlive the tab and the next drop.
 *
 * Several tabs can hold one draft. A tab changes or removes an entry only while that still has the work which the tab
 * last saw in it, and stores its own work again as soon as another tab has taken the entry away.
 */

import { computed, signal } from '@preact/signals';
import { boolean, type InferOutput, object, optional, string } from 'valibot';
import { complain, notify } from './alerts';
import { model, onLeaving } from './model';
import { forSelf, kept } from './parts';
import { migrated, type Snapshot, storeSnapshot, takeSnapshot } from './snapshot';
import { onHidden, onStored, storedUnder } from './storage';
import { currentDocument } from './view';

/** The number is the version of the keys. Each entry is a snapshot, with a version of its own. */
const PREFIX = 'faultline.1.draft.';

export interface Draft {
  readonly key: string;
  readonly snapshot: Snapshot;
  /** The same for two drafts that differ only in their view. */
  readonly work: string;
  /** Of the last change, in milliseconds. */
  readonly time?: number;
  /** It could not be written, and lasts only until the page closes. */
  readonly isUnstored?: boolean;
}

const TYPED = object({
  /** The message rules of an adapter. */
  rules: optional(string()),
  /** A label that is open in the modeler. */
  label: optional(object({ element: string(), text: string() })),
});

type Typed = InferOutput<typeof TYPED>;

/** Whether the diagram has changed since it was opened or downloaded. */
export const isUnsaved = kept<boolean>('unsaved', boolean(), false, forSelf);

/** What the user has typed, and no file has yet. */
export const typed = kept<Typed>('typed', TYPED, {}, forSelf);

const workOf = ({ files, parts }: Snapshot): string => JSON.stringify([files[0], parts.typed ?? {}]);

function read([key, text]: [string, string]): Draft[] {
  try {
    const entry = JSON.parse(text) as Snapshot & { time?: number };
    // A later release's entry is listed too, and says so when it is opened.
    const snapshot = entry.version === 1 ? asUnsaved(migrated(entry)) : { ...entry, parts: entry.parts ?? {} };
    const isNamed = typeof snapshot.files[0]?.name === 'string';
    return isNamed ? [{ key, snapshot, work: workOf(snapshot), time: entry.time }] : [];
  } catch {
    return [];
  }
}

const asUnsaved = (snapshot: Snapshot): Snapshot => ({ ...snapshot, parts: { ...snapshot.parts, unsaved: true } });

const drafts = signal<readonly Draft[]>([]);

/** The draft of the open document, as this tab last saw it. */
const held = signal<Draft | undefined>(undefined);

export const otherDrafts = computed(() => drafts.value.filter(({ key }) => key !== held.value?.key));

function refresh(): void {
  const unstored = drafts.peek().filter((draft) => draft.isUnstored);
  const stored = storedUnder(PREFIX).flatMap(read);
  drafts.value = [...stored.filter(({ key }) => unstored.every((draft) => draft.key !== key)), ...unstored];
}

function remove({ key }: Draft): void {
  drafts.value = drafts.peek().filter((other) => other.key !== key);
  try {
    localStorage.removeItem(key);
  } catch {
    // Storage is switched off, so the draft was never in it.
  }
}

/** The held draft, unless another tab has changed or removed it. */
const intact = (): Draft | undefined =>
  drafts.peek().find(({ key, work }) => key === held.peek()?.key && work === held.peek()?.work);

/** Brings the open document's draft up to date, or removes it if no work is left in it. */
export function keepDraft(): void {
  const before = intact();
  if (!isUnsaved.peek() && !Object.values(typed.peek()).some(Boolean)) {
    if (before) remove(before);
    held.value = undefined;
    return;
  }
  const snapshot = takeSnapshot('self');
  const work = workOf(snapshot);
  const replaced = before ?? drafts.peek().find((draft) => draft.work === work);
  const time = (replaced?.work === work && replaced.time) || Date.now();
  const key = replaced?.key ?? `${PREFIX}${time}.${Math.random().toString(36).slice(2)}`;
  const isUnstored = !storeSnapshot(() => localStorage, key, snapshot, { time });
  if (isUnstored)
    complain("The browser's storage is full or switched off, so save your changes before you close the page.");
  held.value = { key, snapshot, work, time, isUnstored };
  drafts.value = [...drafts.peek().filter((other) => other.key !== key), held.value];
}

export function setTyped(changed: Typed): void {
  typed.value = { ...typed.peek(), ...changed };
  keepDraft();
}

let discarded: Draft | undefined;

export function discardDraft(draft: Draft): void {
  remove(draft);
  discarded = draft;
}

refresh();

function followOtherTabs(): void {
  refresh();
  if (held.peek() && !intact()) keepDraft();
  if (discarded && drafts.peek().some(({ work }) => work === discarded?.work)) {
    notify(`${discarded.snapshot.files[0]?.name} is open in another tab, so its changes are kept.`);
    discarded = undefined;
  }
}

onStored(PREFIX, followOtherTabs);
// A page that the Back button revives has heard nothing meanwhile.
addEventListener('pageshow', followOtherTabs);

currentDocument.subscribe((document) => {
  const work = document && drafts.peek().length > 0 && workOf(takeSnapshot('self'));
  const same = drafts.peek().find((draft) => draft.work === work);
  held.value = same;
  if (same?.snapshot.parts.unsaved) isUnsaved.value = true;
  // Once the other parts have settled in.
  if (!same) queueMicrotask(keepDraft);
});

onLeaving(() => {
  keepDraft();
  const [left, name] = [held.peek(), model.peek()?.files[0]?.name];
  queueMicrotask(() => {
    if (left && model.peek() && held.peek()?.key !== left.key)
      notify(`Your changes to ${name} are kept under Unsaved.`);
  });
});

onHidden(keepDraft);

addEventListener('beforeunload', (event) => {
  if (drafts.peek().some((draft) => draft.isUnstored)) event.preventDefault();
});
