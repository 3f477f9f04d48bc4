import { signal } from '@preact/signals';
import { complain } from '../store/alerts';
import type { Diagram } from './diagram';

/** The diagram that fills the window, while a model is open. */
export const mainDiagram = signal<Diagram | undefined>(undefined);

/** Brings elements into view on the main diagram. */
export function reveal(ids: readonly string[]): void {
  mainDiagram.peek()?.reveal(ids).catch(complain);
}

/** Fills the main diagram's window with these elements. */
export function zoomTo(ids: readonly string[]): void {
  mainDiagram.peek()?.zoomTo(ids).catch(complain);
}
