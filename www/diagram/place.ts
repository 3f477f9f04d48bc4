/** Which sheet the main diagram shows, and which part of it, as a part of the workspace. */

import { signal } from '@preact/signals';
import { gtValue, number, object, optional, pipe, string } from 'valibot';
import { keepPart } from '../store/parts';
import type { Place } from './diagram';
import { mainDiagram } from './main';
import type { Sheet } from './sheets';

/** Where the open document is first shown. */
export const firstPlace = signal<Place | undefined>(undefined);

/** The sheet of the last document, which stays on the screen until the next one is drawn. */
let stale: Sheet | undefined;

const LENGTH = pipe(number(), gtValue(0));

const PLACE = object({
  file: number(),
  subject: optional(string()),
  diagram: optional(string()),
  view: optional(object({ x: number(), y: number(), width: LENGTH, height: LENGTH })),
});

function currentPlace(): Place | undefined {
  const diagram = mainDiagram.peek();
  const isDrawn = diagram?.sheet.peek() !== stale;
  return (isDrawn ? diagram?.place() : undefined) ?? firstPlace.peek();
}

export function startPlace(): void {
  keepPart('place', {
    shape: PLACE,
    save: currentPlace,
    restore(saved) {
      firstPlace.value = saved;
      stale = mainDiagram.peek()?.sheet.peek();
    },
  });
}
