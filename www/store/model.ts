/** The open model. Everything that the page shows is derived from it. */

import { batch, signal } from '@preact/signals';
import type { ElementSummary, Options, Summary } from '../../pkg/faultline';
import { Connection, Refusal } from '../worker/connection';
import type { Input, ModelFile } from '../worker/protocol';
import { alerts, complain } from './alerts';
import { type Parts, restoreParts } from './parts';
import { inTurn, settled } from './turns';

export { fileFromText } from './files';

export interface Model extends Omit<Summary, 'elements'> {
  readonly options: Required<Options>;
  readonly files: readonly ModelFile[];
  readonly needsFull: boolean;
  /** The XML of each file, with a diagram part. */
  readonly drawings: readonly string[];
  readonly elements: ReadonlyMap<string, ElementSummary>;
  /** The same through edits and changes of options, and new when the user opens something else. */
  readonly document: symbol;
}

export const model = signal<Model | undefined>(undefined);

/** The worker that reads the next model, while it does. */
export const opening = signal<Connection | undefined>(undefined);

/** Most files come with a shape for every node. Only the others have to fetch the code that lays out diagrams. */
function isFullyDrawn({ texts: [text = '', another], elements }: Summary): boolean {
  const drawn = new Set(Array.from(text.matchAll(/\sbpmnElement="([^"]*)"/g), ([, id]) => id));
  const nodes = elements.filter(({ kind }) => !/flow|pool|lane|variable/.test(kind));
  return another === undefined && nodes.length > 0 && nodes.every(({ id }) => drawn.has(id));
}

const leavers: ((left: Model) => unknown)[] = [];

/** Calls back just before a document is closed or gives way to another, while the workspace is still its own. */
export function onLeaving(listener: (left: Model) => unknown): void {
  leavers.push(listener);
}

function show(next: Model | undefined, parts: Parts): void {
  const current = model.peek();
  const isRevision = next?.document === current?.document;
  if (current && !isRevision) for (const leave of leavers) leave(current);
  batch(() => {
    if (next) alerts.value = [];
    model.value = next;
    if (!isRevision) restoreParts(parts);
  });
}

/** Replaces the model, and tells whether it did. Input that cannot be used gets an alert and changes nothing. */
async function load(input: Input, document: symbol, parts: Parts = {}): Promise<boolean> {
  let needsFull = false;
  const reader = new Connection(() => ({ ...input, needsFull }));
  const read = (): Promise<[Summary, Uint32Array, string[]]> =>
    Promise.all([reader.call('summary'), reader.call('used'), reader.call('leftOut')]);
  opening.peek()?.end();
  opening.value = reader;
  try {
    const [summary, used, leftOut] = await read().catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      // What the lean module refuses may be several files, another encoding or another kind of model.
      needsFull = true;
      reader.end();
      return read();
    });
    const files = [...used].flatMap((index) => input.files[index] ?? []);
    const drawings = summary.kind === 'bpmn' && isFullyDrawn(summary) ? summary.texts : await reader.call('drawings');
    const elements = new Map(summary.elements.map((element) => [element.id, element]));
    const options = summary.options as Required<Options>;
    show({ ...summary, options, files, needsFull, drawings, elements, document }, parts);
    if (leftOut.length) complain(leftOut.join(' '));
    return true;
  } catch (error) {
    complain(error, `${input.files.map((file) => file.name).join(', ')} could not be opened.`);
    return false;
  } finally {
    reader.end();
    if (opening.peek() === reader) opening.value = undefined;
  }
}

/** Opens another document, with these parts of the workspace. Changes that are under way get into the last one first. */
export async function open(input: Input, parts?: Parts): Promise<boolean> {
  await settled();
  return load(input, Symbol(), parts);
}

export async function close(): Promise<void> {
  await settled();
  opening.peek()?.end();
  show(undefined, {});
}

/** Does `work` once earlier changes are done, unless the document is gone by then. */
export function withModel<T>(work: (current: Model) => T | Promise<T>): Promise<T | undefined> {
  const document = model.peek()?.document;
  return inTurn(() => {
    const current = model.peek();
    return current && current.document === document ? work(current) : undefined;
  });
}

/** Another version of the same document, from within `withModel`. Everything is checked again. */
export async function revise({ files, options, document }: Model, changed: Partial<Input>): Promise<boolean> {
  return model.peek()?.document === document && load({ files, options, ...changed }, document);
}

export async function setOptions(changed: Partial<Options>): Promise<boolean> {
  return !!(await withModel((current) => revise(current, { options: { ...current.options, ...changed } })));
}

/** The main file's name without its extension, to name downloads after. */
export function baseName(): string {
  return model.value?.files[0]?.name.replace(/\.[^.]*$/, '') ?? 'diagram';
}

/** An element's name, or a description of it if it has none. */
export function nameOf(id: string): string {
  const element = model.value?.elements.get(id);
  return element
    ? element.name || element.phrase.replace(/^the /, '').replace(/^./, (first) => first.toUpperCase())
    : id;
}

export const hasMessages = ({ elements }: Model): boolean =>
  [...elements.values()].some((it) => it.kind === 'message-flow');

/** Other files have no room for rules and variables. */
export const holdsRules = (): boolean => model.value?.kind === 'bpmn' || model.value?.kind === 'choreography';

/** Whether it makes sense to ask for a partner. */
export const isService = (current: Model): boolean =>
  current.kind === 'bpel' || (['bpmn', 'net'].includes(current.kind) && hasMessages(current));
