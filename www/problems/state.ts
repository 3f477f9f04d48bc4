import { signal } from '@preact/signals';
import type { Item } from './findings';

/** The problems that the diagram marks. */
export const markedProblems = signal<readonly Item[]>([]);

/** The one that the user points at, in the panel or on the diagram. */
export const focusedProblem = signal<Item | undefined>(undefined);
