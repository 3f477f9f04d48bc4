/** The open model. Everything that the page shows is derived from it. */

import { batch, computed, signal } from '@preact/signals';
import type { ElementSummary, Options, Summary } from '../../pkg/faultline';
import { Connection } from '../worker/connection';
import { Refusal } from '../worker/errors';
import type { Input, ModelFile } from '../worker/protocol';
import { alerts, complain } from './alerts';
import { hasMessageFlows } from './elements';
import { type Parts, restoreParts } from './parts';
import { complainOfOpening, isFullyDrawn, readModel } from './reading';
import { inTurn, settled } from './turns';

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

/** Changes only when the user opens something else. */
export const currentDocument = computed(() => model.value?.document);

/** The worker that reads the next model, while it does. */
export const opening = signal<Connection | undefined>(undefined);

const leaveListeners: ((left: Model) => void)[] = [];

/** Calls back just before a document is closed or gives way to another, while the workspace is still its own. */
export function onLeaving(listener: (left: Model) => void): void {
  leaveListeners.push(listener);
}

const workersOfModel = new Set<Connection>();

/** Ends the worker when the model is replaced, before anything learns of the next one. */
export function endWithModel(worker: Connection): void {
  workersOfModel.add(worker);
}

function show(next: Model | undefined, parts: Parts): void {
  const current = model.peek();
  const isRevision = next?.document === current?.document;
  if (current && !isRevision) for (const listener of leaveListeners) listener(current);
  batch(() => {
    for (const worker of workersOfModel) worker.end();
    workersOfModel.clear();
    if (next) alerts.value = [];
    model.value = next;
    if (!isRevision) restoreParts(parts);
  });
}

/** Replaces the model, and tells whether it did. Input that cannot be used gets an alert and changes nothing. */
async function load(input: Input, document: symbol, parts: Parts = {}): Promise<boolean> {
  let needsFull = false;
  const reader = new Connection(() => ({ ...input, needsFull }));
  opening.peek()?.end();
  opening.value = reader;
  try {
    const { summary, files, leftOut } = await readModel(reader.call, input.files).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      // What the lean module refuses may be several files, another encoding or another kind of model.
      needsFull = true;
      reader.end();
      return readModel(reader.call, input.files);
    });
    const drawings = isFullyDrawn(summary) ? summary.texts : await reader.call('drawings');
    const elements = new Map(summary.elements.map((element) => [element.id, element]));
    const options = summary.options as Required<Options>;
    show({ ...summary, options, files, needsFull, drawings, elements, document }, parts);
    if (leftOut) complain(leftOut);
    return true;
  } catch (error) {
    complainOfOpening(error, input.files);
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

/** Tells whether the model now has them. */
export async function setOptions(changed: Partial<Options>): Promise<boolean> {
  const isDone = await withModel((current) => revise(current, { options: { ...current.options, ...changed } }));
  return isDone ?? false;
}

export const hasMessages = ({ elements }: Model): boolean => hasMessageFlows(elements.values());

/** Whether the open file has room for rules and variables. */
export const holdsRules = (): boolean => model.value?.kind === 'bpmn' || model.value?.kind === 'choreography';

/** Whether it makes sense to ask for a partner. */
export const isService = (current: Model): boolean =>
  current.kind === 'bpel' || (['bpmn', 'net'].includes(current.kind) && hasMessages(current));
