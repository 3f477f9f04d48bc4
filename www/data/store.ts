/** The rules and variables of the open diagram. They live in its XML, so a change is a change of the model. */

import { signal } from '@preact/signals';
import type { DataOverview, Declarations } from '../../pkg/faultline';
import { complain, notify } from '../store/alerts';
import { edit } from '../store/edits';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import type { Call } from '../worker/connection';

/** Never searches, so it answers at once. */
export const declarationLane = createLane();

/** It stays while the same document is revised, so that the forms do not blink. */
export const dataOverview = signal<DataOverview | undefined>(undefined);

export function startData(): void {
  let lastDocument: symbol | undefined;
  model.subscribe((current) => {
    if (current?.document !== lastDocument) dataOverview.value = undefined;
    lastDocument = current?.document;
    if (current) declarationLane.call('dataOverview').then((value) => (dataOverview.value = value), complain);
  });
}

/** Gives the main file a text that the core writes. A change that the core refuses is thrown. */
export async function rewrite(newXml: (call: Call) => Promise<string>): Promise<void> {
  const { call } = declarationLane;
  if (await edit(() => newXml(call))) dataOverview.value = await call('dataOverview');
}

export function declare(change: (current: Declarations) => Partial<Declarations>): Promise<void> {
  return rewrite(async (call) => {
    const { declarations } = await call('dataOverview');
    return call('withDeclarations', { ...declarations, ...change(declarations) });
  });
}

/** `what` begins the sentence that tells the user of it. */
export function discard(what: string, change: Parameters<typeof declare>[0]): Promise<void> {
  return declare(change).then(() => notify(`${what} is deleted. Undo brings it back.`), complain);
}
