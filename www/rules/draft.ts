/** The rule that is being written. */

import { array, boolean, custom, number, object, optional, picklist, string } from 'valibot';
import type { ChartItem, SavedRule, Sentence } from '../../pkg/faultline';
import { clerk } from '../data/store';
import { complain } from '../store/alerts';
import { model } from '../store/model';
import { forSelf, kept } from '../store/parts';
import { chartText, PATTERNS, SCOPES, sentenceText } from './text';

export type Form = 'sentence' | 'chart' | 'text';

export interface Draft {
  /** Each form keeps what it holds while another one is shown. */
  readonly form: Form;
  readonly sentence: Sentence;
  readonly chart: ChartItem[];
  readonly text: string;
  /** The text says something that no other form holds, so they do not write over it. */
  readonly isTextOwn?: boolean;
  readonly name: string;
  /** The saved rule that it will replace. */
  readonly original?: SavedRule;
}

export const BLANK: Draft = {
  form: 'sentence',
  sentence: { pattern: 'never', slots: [], count: 1, scope: 'globally', bounds: [] },
  chart: [],
  text: '',
  name: '',
};

const keyOf = <T extends object>(table: T) => picklist(Object.keys(table) as (keyof T & string)[]);
const SLOTS = array(array(string()));
const DRAFT = object({
  form: picklist(['sentence', 'chart', 'text']),
  sentence: object({ pattern: keyOf(PATTERNS), slots: SLOTS, count: number(), scope: keyOf(SCOPES), bounds: SLOTS }),
  chart: array(custom<ChartItem>((item) => item instanceof Object)),
  text: string(),
  isTextOwn: optional(boolean()),
  name: string(),
  original: optional(object({ name: string(), text: string() })),
});

export const draft = kept<Draft | undefined>('composer', DRAFT, undefined, forSelf);

type Unfinished = Pick<Draft, 'text' | 'name' | 'original'>;

/** In the tab's own storage, by the diagram's name, so that it is there again when the diagram is. */
const storageKey = (): string => `faultline.1.rule.${model.peek()?.files[0]?.name}`;

export function unfinished(): Unfinished | undefined {
  try {
    return (JSON.parse(sessionStorage.getItem(storageKey()) ?? 'null') as Unfinished | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Without `next`, the user is done with the draft. */
export function setDraft(next: Draft | undefined): void {
  draft.value = next;
  const text = next && ((next.isTextOwn && next.text) || textOf(next));
  try {
    if (!text) sessionStorage.removeItem(storageKey());
    else sessionStorage.setItem(storageKey(), JSON.stringify({ text, name: next.name, original: next.original }));
  } catch {
    // Without storage, it lasts as long as its diagram is open.
  }
}

export function edit(changed: Partial<Draft>): void {
  setDraft({ ...(draft.peek() ?? BLANK), ...changed });
}

export function textOf({ form, sentence, chart, text }: Draft): string {
  return form === 'text' ? text : form === 'chart' ? chartText(chart) : sentenceText(sentence);
}

/** What a rule is called if the user gives it no name. A sentence speaks for itself. */
export function defaultName(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return line.length > 160 ? `${line.slice(0, 159)}…` : line;
}

/** Shows a text in the form that suits it, or in the given one. */
export async function load(text: string, rest: Partial<Draft> = {}): Promise<void> {
  try {
    const { sentence, chart } = await clerk.call('readRule', text);
    // A form would drop the comments.
    const form = /\/[/*]/.test(text) ? 'text' : sentence ? 'sentence' : chart ? 'chart' : 'text';
    edit({
      form,
      text,
      isTextOwn: form === 'text' && !!text.trim(),
      ...(sentence && { sentence }),
      ...(chart && { chart }),
      ...rest,
    });
  } catch (error) {
    complain(error);
  }
}

/** Takes the rule along where the other form can hold it. */
export async function switchTo(form: Form): Promise<void> {
  const current = draft.peek() ?? BLANK;
  if (form === current.form) return;
  if (current.form === 'text') await load(current.text, { form });
  else edit({ form, text: (form === 'text' && !current.isTextOwn && textOf(current)) || current.text });
}
