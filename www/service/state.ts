/** Which service the user asks about, and on what terms. */

import { computed } from '@preact/signals';
import { number, object, picklist, string } from 'valibot';
import type { Brief, Requirements } from '../../pkg/faultline';
import { kept } from '../store/parts';

const USUAL: Required<Requirements> = { bound: 1, goal: 'deadlock-free' };

export const terms = kept(
  'terms',
  object({ bound: number(), goal: picklist(['deadlock-free', 'terminating']) }),
  USUAL,
);

/** A pool's id, or this for all drawn pools as one service. Until the user chooses, the first pool is meant. */
export const TOGETHER = '';
export const chosenPool = kept<string | undefined>('pool', string(), undefined);

/** The service that the stepper runs. */
export const steppedBrief = computed<Brief>(() => ({ terms: terms.value }));
