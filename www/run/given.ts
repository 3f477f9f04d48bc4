/** What the user has typed for the run: values of variables, and conditions of breakpoints. */
import { computed, signal } from '@preact/signals';
import type { ConditionView, Given, RunView } from '../../pkg/faultline';

type Texts = Readonly<Record<string, string>>;

/** By the path of each variable. */
export const givenValues = signal<Texts>({});

/** By the id of each element. */
export const breakConditions = signal<Texts>({});

export const given = computed<Given>(() => ({
  values: Object.entries(givenValues.value),
  conditions: Object.entries(breakConditions.value),
}));

export const textFor = (texts: Texts, key: string): string => (Object.hasOwn(texts, key) ? (texts[key] ?? '') : '');

/** An empty text removes the entry. */
export function withText(texts: Texts, key: string, text: string): Texts {
  const entries = Object.entries({ ...texts, [key]: text });
  return Object.fromEntries(entries.filter(([, own]) => own.trim()));
}

export const conditionOn = ({ values }: RunView, element: string): ConditionView | undefined =>
  values?.conditions.find((condition) => condition.element === element);
