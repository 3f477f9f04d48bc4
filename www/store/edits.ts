/** Changes of the open diagram, by the modeler, a fix or a rule. They share one history, and each is kept as a draft. */

import { signal } from '@preact/signals';
import type { ModelFile } from '../worker/protocol';
import { complain, notify } from './alerts';
import { download } from './download';
import { isUnsaved, keepDraft } from './drafts';
import { fileFromText } from './files';
import { createLane } from './lane';
import { holdsRules, type Model, model, onLeaving, revise, withModel } from './model';
import { settled } from './turns';
import { currentDocument } from './view';

/** Whole files, so that undoing gives back the very same bytes. */
type Version = readonly ModelFile[];

interface History {
  readonly past: readonly Version[];
  readonly future: readonly Version[];
}

const MOST_VERSIONS = 200;
const MOST_BYTES = 100e6;
const MOST_LEFT = 5;

export const history = signal<History>({ past: [], future: [] });

/** The text that the user has on disk, where that is known. */
let onDisk: string | undefined;

/** The histories of the last documents, each for when its diagram is opened again as it was left. */
let left: { name: string | undefined; text: string | undefined; history: History; onDisk: string | undefined }[] = [];

onLeaving(({ files, texts }) => {
  const { past, future } = history.peek();
  if (past.length || future.length)
    left = [...left, { name: files[0]?.name, text: texts[0], history: history.peek(), onDisk }].slice(-MOST_LEFT);
});

currentDocument.subscribe(() => {
  const current = model.peek();
  const resumed = left.findLast(({ name, text }) => name === current?.files[0]?.name && text === current?.texts[0]);
  left = left.filter((other) => other !== resumed);
  history.value = resumed?.history ?? { past: [], future: [] };
  onDisk = resumed?.onDisk;
});

/** Each works out what must change when the main file gets these bytes, and gives the way to change it. */
export const followers = new Set<(bytes: Uint8Array) => Promise<(() => void) | undefined>>();

async function replace(before: Model, files: Version): Promise<boolean> {
  if (!isUnsaved.peek()) onDisk = before.texts[0];
  const bytes = files[0]?.bytes ?? new Uint8Array();
  const changes = await Promise.all(Array.from(followers, (follow) => follow(bytes).catch(() => undefined)));
  if (!(await revise(before, { files }))) return false;
  for (const change of changes) change?.();
  isUnsaved.value = model.peek()?.texts[0] !== onDisk;
  keepDraft();
  return true;
}

/** Gives the main file a new text, and tells whether it now has it. What `newText` throws is passed on. */
export async function edit(newText: (before: Model) => string | Promise<string>): Promise<boolean> {
  return !!(await withModel(async (before) => {
    const text = await newText(before);
    if (text === before.texts[0]) return true;
    const files = before.files.map((file, at) => (at ? file : fileFromText(file.name, text)));
    if (!(await replace(before, files))) return false;
    const room = Math.ceil(Math.min(MOST_VERSIONS, MOST_BYTES / text.length));
    history.value = { past: [...history.peek().past, before.files].slice(-room), future: [] };
    return true;
  }));
}

function travel(from: keyof History, to: keyof History): void {
  withModel(async (before) => {
    const now = history.peek();
    const files = now[from].at(-1);
    if (files && (await replace(before, files)))
      history.value = { ...now, [from]: now[from].slice(0, -1), [to]: [...now[to], before.files] };
  }).catch(complain);
}

export const undo = (): void => travel('past', 'future');
export const redo = (): void => travel('future', 'past');

const optionWriter = createLane();

/** Whether saving may have to change the options in the file. The core alone knows that, but must be fetched for it. */
export function mayNeedOptions({ options: { network, instances, repeats, unfair }, texts }: Model): boolean {
  const areChosen = network !== 'bag' || !!instances || !!repeats || unfair;
  return holdsRules() && (areChosen || /<(\w+:)?option\s/.test(texts[0] ?? ''));
}

/** So that the file gets the same verdicts when it is opened again. */
async function saveOptions(): Promise<void> {
  const before = model.peek();
  if (!before || !mayNeedOptions(before)) return;
  await edit(() => optionWriter.call('withOptionsSaved'));
  if (model.peek() !== before) notify('Your settings are saved in the file, and apply wherever it is checked.');
}

export async function downloadDiagram(): Promise<void> {
  await settled();
  await saveOptions().catch((error) => complain(error, 'The file is saved without your settings.'));
  const file = model.peek()?.files[0];
  if (!file) return;
  download(file.name, file.bytes.slice(), 'application/xml');
  isUnsaved.value = false;
  keepDraft();
}
