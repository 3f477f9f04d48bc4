/**
 * The wording of sentences, which the core supplies. A form shows its text at each click and must store it as the page
 * closes, so these functions of the module run outside the workers. The panel's start loads the module for that.
 */

import {
  type Grammar,
  type PatternWording,
  type ScopeWording,
  type Sentence,
  sentenceGrammar,
} from '../../pkg/faultline';

let known: Grammar | undefined;

export const grammar = (): Grammar => (known ??= sentenceGrammar());

export function patternOf({ pattern }: Sentence): PatternWording {
  return grammar().patterns.find((wording) => wording.pattern === pattern) as PatternWording;
}

export function scopeOf({ scope }: Sentence): ScopeWording {
  return grammar().scopes.find((wording) => wording.scope === scope) as ScopeWording;
}

/** The blanks that a sentence shows. Those that another pattern had filled are kept in it, unseen. */
export function blanksOf(sentence: Sentence): Pick<Sentence, 'slots' | 'bounds'> {
  const { slots, bounds } = sentence;
  const { blanks, isOpenEnded } = patternOf(sentence);
  const length = isOpenEnded ? Math.max(blanks, slots.length) : blanks;
  return {
    slots: Array.from({ length }, (_, index) => slots[index] ?? []),
    bounds: scopeOf(sentence).words.map((_, index) => bounds[index] ?? []),
  };
}
