/** Hands files to the core, and learns what model they hold. */

import type { Summary } from '../../pkg/faultline';
import type { Call } from '../worker/connection';
import type { ModelFile } from '../worker/protocol';
import { complain } from './alerts';
import { isNode } from './elements';

export interface Reading {
  readonly summary: Summary;
  /** Those of the given files that belong to the model, the main one first. */
  readonly files: ModelFile[];
  /** Why the others do not. It is empty if there are none. */
  readonly leftOut: string;
}

/** `call` goes to a worker that holds the `given` files. */
export async function readModel(call: Call, given: readonly ModelFile[]): Promise<Reading> {
  const [summary, used, leftOut] = await Promise.all([call('summary'), call('used'), call('leftOut')]);
  return { summary, files: [...used].flatMap((index) => given[index] ?? []), leftOut: leftOut.join(' ') };
}

export function complainOfOpening(error: unknown, files: readonly { name: string }[]): void {
  complain(error, `${files.map(({ name }) => name).join(', ')} could not be opened.`);
}

/** Most BPMN files come with a shape for every node. Only the others have to fetch the code that lays out diagrams. */
export function isFullyDrawn({ kind, texts, elements }: Pick<Summary, 'kind' | 'texts' | 'elements'>): boolean {
  const [text, ...called] = texts;
  if (kind !== 'bpmn' || text === undefined || called.length) return false;
  const drawn = new Set(Array.from(text.matchAll(/\sbpmnElement="([^"]*)"/g), ([, id]) => id));
  const nodes = elements.filter(isNode);
  return nodes.length > 0 && nodes.every(({ id }) => drawn.has(id));
}
