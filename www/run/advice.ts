/** Where each move leads, and whether the run is doomed. This takes a search, so it arrives after the step. */

import { computed, signal } from '@preact/signals';
import type { Advice, BranchView, Color, Decision, MessageSafety, PartnerAdvice } from '../../pkg/faultline';
import { onChange } from '../base/signals';
import { panel } from '../panels/state';
import { createLane } from '../store/lane';
import { areChecksConclusive, ruleText } from '../store/view';
import { Cancelled } from '../worker/errors';
import { OUTLOOKS } from './outlooks';
import { origin, type Run, run, runSoFar } from './state';

export const adviser = createLane();

const answer = signal<{ run: Run; rule: string | undefined; advice: Advice } | undefined>(undefined);

/**
 * Until the user starts to step, the checks have the processor to themselves. Colors are of the model alone, and say
 * nothing of a run with other services.
 */
const isWanted = computed(
  () =>
    !!run.value &&
    !origin.value?.isExcerpt &&
    (areChecksConclusive.value || panel.value !== 'problems' || run.value.line.length > 0),
);

export const advice = computed(() => {
  const known = answer.value;
  if (!known || origin.value?.isExcerpt) return undefined;
  return known.run === run.value && known.rule === ruleText.value ? known.advice : undefined;
});

/** Whether a search is under way, or why there is no advice. */
export const adviceStatus = signal<'idle' | 'searching' | 'cancelled' | Error>('idle');

/** The adviser knows no values, so the branches that those settle count as decided. */
function asSteered(current: Run): [Uint32Array, Decision[]] {
  const [steps, decisions] = runSoFar(current);
  const branches = current.view.moves.flatMap((move) => move.branches).filter(({ isForced }) => !isForced);
  const settled = branches.flatMap(({ flow, enabled }) =>
    enabled === undefined ? [] : { element: flow, enable: enabled },
  );
  return [steps, [...decisions, ...settled]];
}

/** The worker keeps what it has found, so a search that is overtaken by a step goes on, and the next question waits. */
async function askForAdvice(): Promise<void> {
  const asked = run.peek();
  const rule = ruleText.peek();
  if (!asked || !isWanted.peek() || adviceStatus.peek() !== 'idle') return;
  adviceStatus.value = 'searching';
  try {
    // Only the full module knows rules, and most runs need none.
    const found = await (rule === undefined
      ? adviser.call('advise', ...asSteered(asked))
      : adviser.call('adviseByRule', ...asSteered(asked), rule));
    answer.value = { run: asked, rule, advice: found };
    adviceStatus.value = 'idle';
  } catch (error) {
    if (!(error instanceof Cancelled)) adviceStatus.value = error as Error;
    else if (adviceStatus.peek() === 'searching') adviceStatus.value = 'idle';
  }
  if (!advice.peek()) void askForAdvice();
}

export function cancelAdvice(): void {
  adviceStatus.value = 'cancelled';
  adviser.end();
}

/** A search that is under way is ended, and then starts again by itself. */
export function resumeAdvice(): void {
  if (adviceStatus.peek() === 'searching') return adviser.end();
  adviceStatus.value = 'idle';
  void askForAdvice();
}

export function startAdvice(): void {
  onChange([isWanted, ruleText], resumeAdvice);
  run.subscribe(() => void askForAdvice());
}

export function colorOfBranch({ flow }: BranchView): Color | undefined {
  return advice.value?.branches.find((branch) => branch.flow === flow)?.color;
}

/** Which messages the user can send as the partner of a service. It is set while the Run panel shows that. */
export const safety = signal<{ run: Run; advice: PartnerAdvice } | undefined>(undefined);

/** For the move with this index, if it needs a message from the partner. */
export function safetyOf(index: number): MessageSafety | undefined {
  const known = safety.value;
  return known && known.run === run.value ? known.advice.moves[index] : undefined;
}

export interface Meaning {
  readonly tone: string;
  readonly icon: 'check' | 'cross' | 'play';
  readonly text: string;
}

/** What a color means under the active rule, and the tone and sign that show it. */
export function meaning(color: Color | undefined): Meaning {
  const words = OUTLOOKS[advice.value?.basis ?? 'finishing'];
  if (color === 'red') return { tone: 'bad', icon: 'cross', text: words.red };
  if (color === 'green') return { tone: 'good', icon: 'check', text: words.green };
  return { tone: 'info', icon: 'play', text: '' };
}
