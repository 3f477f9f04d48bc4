/** The decisions of the open model, which of them is shown, and what the user tries on it. */

import { batch, computed, signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import { object, record, string } from 'valibot';
import type { DecisionCard, DecisionsView, InputField } from '../../pkg/faultline';
import { createLane } from '../store/lane';
import { keepSignal } from '../store/parts';
import { type Job, useJob } from '../store/useJob';

export const decider = createLane();

export const decisions = signal<DecisionsView | undefined>(undefined);

/** By names, which outlast the adding of a file. */
const chosen = signal<{ file: string; id: string } | undefined>(undefined);

/** The number of the decision that is shown. Until one is chosen, it is that of the gravest finding. */
export const shown = computed(() => {
  const { decisions: all = [], cards = [], calls = [] } = decisions.value ?? {};
  const number = all.findIndex(({ file, id }) => file === chosen.value?.file && id === chosen.value.id);
  return number >= 0 ? number : (cards[0]?.decision ?? calls[0]?.[1] ?? 0);
});

/** What the user has typed, by each field's name. Decisions that read the same variable share it. */
export const typed = signal<Readonly<Record<string, string>>>({});

/** Whether the typed values mark the rows, and not the run. */
export const isTrying = signal(false);

/** The finding whose rows stand out. */
export const focusedCard = signal<DecisionCard | undefined>(undefined);

export const fieldName = ({ path }: InputField): string => path.join('.');

export const typedFor = (field: InputField): string =>
  Object.hasOwn(typed.value, fieldName(field)) ? (typed.value[fieldName(field)] ?? '') : '';

export function choose(number: number): void {
  const decision = decisions.peek()?.decisions[number];
  if (!decision) return;
  batch(() => {
    chosen.value = { file: decision.file, id: decision.id };
    focusedCard.value = undefined;
  });
}

/** Turns to a finding's table, and tries the values that show it. */
export function showCard(card: DecisionCard): void {
  batch(() => {
    choose(card.decision);
    focusedCard.value = card;
    if (!card.example.length) return;
    typed.value = Object.fromEntries(card.example);
    isTrying.value = true;
  });
}

/** Reads the decisions, and keeps `decisions` up to date. */
export function useDecisions(): Job<DecisionsView> {
  useLayoutEffect(() => {
    keepSignal('decision', chosen, { shape: object({ file: string(), id: string() }) });
    keepSignal('decisionInputs', typed, { shape: record(string(), string()) });
    return () => (decisions.value = undefined);
  }, []);
  const job = useJob(decider, (call) => call('decisions'), []);
  useLayoutEffect(() => {
    decisions.value = job.value;
    focusedCard.value = undefined;
  }, [job.value]);
  return job;
}
