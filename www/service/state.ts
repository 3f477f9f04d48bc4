/** Which service the user asks about, and on what terms. */

import { computed, signal } from '@preact/signals';
import { number, object, picklist } from 'valibot';
import type { Brief, Requirements } from '../../pkg/faultline';
import { keepSignal } from '../store/parts';
import type { ModelFile } from '../worker/protocol';

export const terms = signal<Required<Requirements>>({ bound: 1, goal: 'deadlock-free' });

/** Each feature that reads the terms calls this. */
export function startTerms(): void {
  keepSignal('terms', terms, { shape: object({ bound: number(), goal: picklist(['deadlock-free', 'terminating']) }) });
}

/** A pool's id, or this for all drawn pools as one service. Until the user chooses, the first pool is meant. */
export const TOGETHER = '';
export const chosenPool = signal<string | undefined>(undefined);

/** A partner to match against the service. */
export const partnerFile = signal<ModelFile | undefined>(undefined);

/** The service that the stepper runs. */
export const steppedBrief = computed<Brief>(() => ({ terms: terms.value }));
