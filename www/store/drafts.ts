/**
 * A *draft* is a workspace with work that exists nowhere else. It outlives the tab and the next drop.
 *
 * Several tabs can hold one draft. A tab changes or removes an entry only while that still has the work which the tab
 * last saw in it, and stores its own work again as soon as another tab has taken the entry away.
 */

import { computed, signal } from '@preact/signals';
import { boolean, record, string, unknown } from 'valibot';
import { complain, notify } from './alerts';
import { currentDocument, type Model, model, onLeaving } from './model';
import { keepSignal } from './parts';
import { migrated, type Snapshot, storeSnapshot, takeSnapshot } from './snapshot';
import { askBeforeLeaving, onHidden, onStored, randomSuffix, removeStored, storedUnder } from './storage';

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

/** Whether the diagram has changed since it was opened or downloaded. */
export const isUnsaved = signal(false);

/** What the user has typed, and no file has yet. Each feature has its own name in it, which is a stored format. */
const typed = signal<Readonly<Record<string, unknown>>>({});

const workOf = ({ files, parts }: Snapshot): string => JSON.stringify([files[0], parts.typed ?? {}]);

function readDraft([key, text]: [string, string]): Draft[] {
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
  const stored = storedUnder(PREFIX).flatMap(readDraft);
  drafts.value = [...stored.filter(({ key }) => unstored.every((draft) => draft.key !== key)), ...unstored];
}

function remove({ key }: Draft): void {
  drafts.value = drafts.peek().filter((other) => other.key !== key);
  removeStored('localStorage', key);
}

const draftWith = (work: string): Draft | undefined => drafts.peek().find((draft) => draft.work === work);

/** The held draft, unless another tab has changed or removed it. */
function intactDraft(): Draft | undefined {
  const own = held.peek();
  return own && drafts.peek().find(({ key, work }) => key === own.key && work === own.work);
}

/** Brings the open document's draft up to date, or removes it if no work is left in it. */
export function keepDraft(): void {
  const before = intactDraft();
  const hasWork = isUnsaved.peek() || Object.values(typed.peek()).some(Boolean);
  if (!hasWork) {
    if (before) remove(before);
    held.value = undefined;
    return;
  }
  const snapshot = takeSnapshot('self');
  const work = workOf(snapshot);
  const replaced = before ?? draftWith(work);
  const time = (replaced?.work === work ? replaced.time : undefined) ?? Date.now();
  const key = replaced?.key ?? `${PREFIX}${time}.${randomSuffix()}`;
  const isUnstored = !storeSnapshot('localStorage', key, snapshot, { time });
  if (isUnstored) {
    complain("The browser's storage is full or switched off, so save your changes before you close the page.");
  }
  held.value = { key, snapshot, work, time, isUnstored };
  drafts.value = [...drafts.peek().filter((other) => other.key !== key), held.value];
}

/** It may come from storage, so the feature checks its shape. */
export const typedUnder = (name: string): unknown => typed.peek()[name];

/** Keeps plain data in the draft, until it is set to undefined. */
export function setTyped(name: string, value: unknown): void {
  typed.value = { ...typed.peek(), [name]: value };
  keepDraft();
}

let discarded: Draft | undefined;

export function discardDraft(draft: Draft): void {
  remove(draft);
  discarded = draft;
}

function followOtherTabs(): void {
  refresh();
  if (held.peek() && !intactDraft()) keepDraft();
  if (discarded && draftWith(discarded.work)) {
    notify(`${discarded.snapshot.files[0]?.name} is open in another tab, so its changes are kept.`);
    discarded = undefined;
  }
}

/** A document that has just been opened holds the draft with the same work, if there is one. */
function adoptDraft(): void {
  const mayHaveOne = !!model.peek() && drafts.peek().length > 0;
  const same = mayHaveOne ? draftWith(workOf(takeSnapshot('self'))) : undefined;
  held.value = same;
  if (same?.snapshot.parts.unsaved) isUnsaved.value = true;
  // Later, so that the other features have seen the new document too.
  if (!same) queueMicrotask(keepDraft);
}

function leaveDraft({ files }: Model): void {
  keepDraft();
  const left = held.peek();
  if (!left) return;
  // Later, when the next document is open.
  queueMicrotask(() => {
    if (model.peek() && held.peek()?.key !== left.key) {
      notify(`Your changes to ${files[0]?.name} are kept under Unsaved.`);
    }
  });
}

export function startDrafts(): void {
  keepSignal('unsaved', isUnsaved, { shape: boolean(), isPrivate: true, isEssential: true });
  keepSignal('typed', typed, { shape: record(string(), unknown()), isPrivate: true, isEssential: true });
  refresh();
  onStored(PREFIX, followOtherTabs);
  // A page that the Back button revives has heard nothing meanwhile.
  addEventListener('pageshow', followOtherTabs);
  currentDocument.subscribe(adoptDraft);
  onLeaving(leaveDraft);
  onHidden(keepDraft);
  askBeforeLeaving(() => drafts.peek().some((draft) => draft.isUnstored));
}
