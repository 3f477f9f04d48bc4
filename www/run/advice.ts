/** Where each move leads, and whether the run is doomed. This takes a search, so it arrives after the step. */

import { computed, effect, signal, untracked } from '@preact/signals';
import type { Advice, Color, ColorBasis, MessageSafety, PartnerAdvice } from '../../pkg/faultline';
import { createLane } from '../store/lane';
import { activeRule, isSettled, panel } from '../store/view';
import { Cancelled } from '../worker/connection';
import { here, origin, type Run, run } from './state';

export const adviser = createLane();

const answer = signal<{ run: Run; rule: string | undefined; advice: Advice } | undefined>(undefined);
const rule = computed(() => activeRule.value?.text);

/**
 * Until the user starts to step, the checks have the processor to themselves. Colors are of the model alone, and say
 * nothing of a run with other services.
 */
const isWanted = computed(
  () =>
    !!run.value &&
    !origin.value?.isExcerpt &&
    (isSettled.value || panel.value !== 'problems' || run.value.line.length > 0),
);

export const advice = computed(() => {
  const known = answer.value;
  return !origin.value?.isExcerpt && known?.run === run.value && known?.rule === rule.value ? known?.advice : undefined;
});

/** Whether a search is under way, or why there is no advice. */
export const adviceStatus = signal<'idle' | 'searching' | 'cancelled' | Error>('idle');

/** The worker keeps what it has found, so a search that is overtaken by a step goes on, and the next question waits. */
async function ask(): Promise<void> {
  const [asked, askedRule] = [run.peek(), rule.peek()];
  if (!asked || !isWanted.peek() || adviceStatus.peek() !== 'idle') return;
  adviceStatus.value = 'searching';
  try {
    const found = await (askedRule === undefined
      ? adviser.call('advise', ...here(asked))
      : adviser.call('adviseByRule', ...here(asked), askedRule));
    answer.value = { run: asked, rule: askedRule, advice: found };
    adviceStatus.value = 'idle';
  } catch (error) {
    if (!(error instanceof Cancelled)) adviceStatus.value = error as Error;
    else if (adviceStatus.peek() === 'searching') adviceStatus.value = 'idle';
  }
  if (!advice.peek()) void ask();
}

export function cancelAdvice(): void {
  adviceStatus.value = 'cancelled';
  adviser.end();
}

export function resumeAdvice(): void {
  if (adviceStatus.peek() === 'searching') return adviser.end();
  adviceStatus.value = 'idle';
  void ask();
}

effect(() => {
  void [isWanted.value, rule.value];
  untracked(resumeAdvice);
});
run.subscribe(() => void ask());

/** Which messages the user can send as the partner of a service. It is set while the Run panel shows that. */
export const safety = signal<{ run: Run; advice: PartnerAdvice } | undefined>(undefined);

/** For a move that needs a message from the partner. */
export function safetyOf(index: number): MessageSafety | undefined {
  return (safety.value?.run === run.value && safety.value?.advice.moves[index]) || undefined;
}

export const OUTLOOKS: Record<ColorBasis, { red: string; green: string }> = {
  finishing: { red: 'cannot finish', green: 'will finish' },
  rule: { red: 'breaks the rule', green: 'keeps the rule' },
  possibility: { red: 'rules it out', green: 'keeps it possible' },
};

/** What a color means under the active rule, and the tone and sign that show it. */
export function meaning(color: Color | undefined): { tone: string; icon: 'check' | 'cross' | 'play'; text: string } {
  const words = OUTLOOKS[advice.value?.basis ?? 'finishing'];
  if (color === 'red') return { tone: 'bad', icon: 'cross', text: words.red };
  if (color === 'green') return { tone: 'good', icon: 'check', text: words.green };
  return { tone: 'info', icon: 'play', text: '' };
}
