/** Changes of the open diagram, whoever makes them. They share one undo history, and each is kept as a draft. */

import { signal } from '@preact/signals';
import { replaced } from '../base/lists';
import type { ModelFile } from '../worker/protocol';
import { complain } from './alerts';
import { isUnsaved, keepDraft } from './drafts';
import { fileFromText } from './files';
import { currentDocument, type Model, model, onLeaving, revise, withModel } from './model';

/** Whole files, so that undoing gives back the very same bytes. */
type Version = readonly ModelFile[];

interface UndoHistory {
  readonly past: readonly Version[];
  readonly future: readonly Version[];
}

/** A document that the user has left. Its history is back when its diagram is opened again as it was left. */
interface LeftDocument {
  readonly name: string | undefined;
  readonly text: string | undefined;
  readonly history: UndoHistory;
  readonly textOnDisk: string | undefined;
}

const MOST_VERSIONS = 200;
const MOST_HISTORY_BYTES = 100e6;
const MOST_LEFT_DOCUMENTS = 5;

const NO_HISTORY: UndoHistory = { past: [], future: [] };

export const undoHistory = signal(NO_HISTORY);

/** The text that the user has on disk, where that is known. */
let textOnDisk: string | undefined;

let leftDocuments: LeftDocument[] = [];

function shelveHistory({ files, texts }: Model): void {
  const history = undoHistory.peek();
  if (!history.past.length && !history.future.length) return;
  const left = { name: files[0]?.name, text: texts[0], history, textOnDisk };
  leftDocuments = [...leftDocuments, left].slice(-MOST_LEFT_DOCUMENTS);
}

function resumeHistory(): void {
  const { files = [], texts = [] } = model.peek() ?? {};
  const resumed = leftDocuments.findLast(({ name, text }) => name === files[0]?.name && text === texts[0]);
  leftDocuments = leftDocuments.filter((left) => left !== resumed);
  undoHistory.value = resumed?.history ?? NO_HISTORY;
  textOnDisk = resumed?.textOnDisk;
}

export function startEdits(): void {
  onLeaving(shelveHistory);
  currentDocument.subscribe(resumeHistory);
}

/**
 * Works out, on the old model, what must change when the main file gets these bytes. It gives the way to change it,
 * which is called once the new model is open.
 */
type Follower = (bytes: Uint8Array) => Promise<() => void>;

const followers: Follower[] = [];

export function followEdits(follower: Follower): void {
  followers.push(follower);
}

async function replaceFiles(before: Model, files: Version): Promise<boolean> {
  if (!isUnsaved.peek()) textOnDisk = before.texts[0];
  const bytes = files[0]?.bytes ?? new Uint8Array();
  const changes = await Promise.all(followers.map((follow) => follow(bytes).catch(() => undefined)));
  if (!(await revise(before, { files }))) return false;
  for (const change of changes) change?.();
  isUnsaved.value = model.peek()?.texts[0] !== textOnDisk;
  keepDraft();
  return true;
}

/** Gives the main file a new text, and tells whether it now has it. What `newText` throws is passed on. */
export async function edit(newText: (before: Model) => string | Promise<string>): Promise<boolean> {
  const isDone = await withModel(async (before) => {
    const text = await newText(before);
    if (text === before.texts[0]) return true;
    const files = replaced(before.files, 0, fileFromText(before.files[0]?.name ?? '', text));
    if (!(await replaceFiles(before, files))) return false;
    const room = Math.ceil(Math.min(MOST_VERSIONS, MOST_HISTORY_BYTES / text.length));
    undoHistory.value = { past: [...undoHistory.peek().past, before.files].slice(-room), future: [] };
    return true;
  });
  return isDone ?? false;
}

/** The main file of a version, with the other files as they are now. An edit may have left some of its own out. */
function withOthersOf({ files: [, ...others] }: Model, version: Version): Version {
  const lacking = version.slice(1).filter(({ name }) => others.every((file) => file.name !== name));
  return [...version.slice(0, 1), ...others, ...lacking];
}

/** Opens the last version of one list, and puts the open one on the other. */
function travel(from: keyof UndoHistory, to: keyof UndoHistory): void {
  withModel(async (before) => {
    const history = undoHistory.peek();
    const files = history[from].at(-1);
    if (!files || !(await replaceFiles(before, withOthersOf(before, files)))) return;
    undoHistory.value = { ...history, [from]: history[from].slice(0, -1), [to]: [...history[to], before.files] };
  }).catch(complain);
}

export const undo = (): void => travel('past', 'future');
export const redo = (): void => travel('future', 'past');
