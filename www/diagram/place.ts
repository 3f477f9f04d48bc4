/** Which sheet the main diagram shows, and which part of it, as a part of the workspace. */

import { signal } from '@preact/signals';
import { gtValue, number, object, optional, pipe, string } from 'valibot';
import { keepPart } from '../store/parts';
import { mainDiagram, type Place } from './diagram';
import type { Sheet } from './sheets';

const SIZE = pipe(number(), gtValue(0));

/** Where the open document is first shown. */
export const firstPlace = signal<Place | undefined>(undefined);

/** The sheet of the last document, which stays on the screen until the next one is drawn. */
let stale: Sheet | undefined;

keepPart('place', {
  shape: object({
    file: number(),
    subject: optional(string()),
    diagram: optional(string()),
    view: optional(object({ x: number(), y: number(), width: SIZE, height: SIZE })),
  }),
  save() {
    const diagram = mainDiagram.peek();
    return (diagram?.sheet.peek() !== stale && diagram?.place()) || firstPlace.peek();
  },
  restore(saved) {
    firstPlace.value = saved;
    stale = mainDiagram.peek()?.sheet.peek();
  },
});
