/** The open model. Everything that the page shows is derived from it. */

import { batch, signal } from '@preact/signals';
import type { ElementSummary, Options, Summary } from '../../pkg/faultline';
import { Connection, Refusal } from '../worker/connection';
import type { Input, ModelFile } from '../worker/protocol';
import { alerts, complain } from './alerts';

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

/** Replaces the model, and tells whether it did. Input that cannot be used gets an alert and changes nothing. */
export async function open(input: Input, document = Symbol()): Promise<boolean> {
  let needsFull = false;
  const reader = new Connection(() => ({ ...input, needsFull }));
  const read = (): Promise<[Summary, Uint32Array, string[]]> =>
    Promise.all([reader.call('summary'), reader.call('used'), reader.call('leftOut')]);
  opening.peek()?.end();
  opening.value = reader;
  try {
    const [summary, used, leftOut] = await read().catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      // What the lean module refuses may be another kind of model.
      needsFull = true;
      reader.end();
      return read();
    });
    const files = [...used].flatMap((index) => input.files[index] ?? []);
    const drawings = summary.kind === 'bpmn' && isFullyDrawn(summary) ? summary.texts : await reader.call('drawings');
    const elements = new Map(summary.elements.map((element) => [element.id, element]));
    batch(() => {
      alerts.value = [];
      model.value = {
        ...summary,
        options: summary.options as Required<Options>,
        files,
        needsFull,
        drawings,
        elements,
        document,
      };
    });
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

export function close(): void {
  opening.peek()?.end();
  model.value = undefined;
}

/** A file in UTF-8, whatever encoding its text declared before. */
export function fileFromText(name: string, text: string): ModelFile {
  const declared = text.replace(/^(\s*<\?xml[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i, '$1UTF-8');
  return { name, bytes: new TextEncoder().encode(declared) };
}

async function revise(change: (current: Model) => Partial<Input>): Promise<boolean> {
  const current = model.peek();
  return !!current && open({ files: current.files, options: current.options, ...change(current) }, current.document);
}

/** Another version of the same document. Everything is checked again. */
export function replaceFiles(files: readonly ModelFile[]): Promise<boolean> {
  return revise(() => ({ files }));
}

export function setOptions(changed: Partial<Options>): Promise<boolean> {
  return revise(({ options }) => ({ options: { ...options, ...changed } }));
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
