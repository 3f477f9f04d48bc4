/** What the user's attention is on, which all features share. */

import { computed, signal } from '@preact/signals';
import { object, string } from 'valibot';
import { keepSignal } from './parts';

export interface ActiveRule {
  /** What the core reads. */
  readonly text: string;
  /** What the user reads. */
  readonly title: string;
}

/** The rule that colors the diagram and the moves. Without one, colors tell whether the run finishes. */
export const activeRule = signal<ActiveRule | undefined>(undefined);

/** It does not change with the title alone. */
export const ruleText = computed(() => activeRule.value?.text);

/** The id of the element that the user asks about. */
export const selected = signal<string | undefined>(undefined);

/** The id of the element under the pointer, on the diagram or in any other picture of the model. */
export const hovered = signal<string | undefined>(undefined);

/** The checks are done and none met a limit, so other searches will not take long either. */
export const areChecksConclusive = signal(false);

export function startView(): void {
  keepSignal('rule', activeRule, { shape: object({ text: string(), title: string() }) });
  keepSignal('selected', selected, { shape: string() });
}
