/** The rule that is being written. */

import { signal } from '@preact/signals';
import { array, boolean, custom, number, object, optional, picklist, string } from 'valibot';
import {
  type ChartItem,
  chartText,
  type RuleReading,
  type SavedRule,
  type Sentence,
  sentenceText,
} from '../../pkg/faultline';
import { shortened } from '../base/text';
import { declarationLane } from '../data/store';
import { complain } from '../store/alerts';
import { model } from '../store/model';
import { keepSignal } from '../store/parts';
import { readStoredJson, removeStored, writeStored } from '../store/storage';
import { grammar } from './grammar';

export type Form = 'sentence' | 'chart' | 'text';

export interface RuleDraft {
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

export const BLANK_DRAFT: RuleDraft = {
  form: 'sentence',
  sentence: { pattern: 'never', slots: [], count: 1, scope: 'globally', bounds: [] },
  chart: [],
  text: '',
  name: '',
};

export const ruleDraft = signal<RuleDraft | undefined>(undefined);

export function startRuleDraft(): void {
  const blanks = array(array(string()));
  const pattern = picklist(grammar().patterns.map(({ pattern }) => pattern));
  const scope = picklist(grammar().scopes.map(({ scope }) => scope));
  const shape = object({
    form: picklist(['sentence', 'chart', 'text']),
    sentence: object({ pattern, slots: blanks, count: number(), scope, bounds: blanks }),
    chart: array(custom<ChartItem>((item) => item instanceof Object)),
    text: string(),
    isTextOwn: optional(boolean()),
    name: string(),
    original: optional(object({ name: string(), text: string() })),
  });
  keepSignal('composer', ruleDraft, { shape, isPrivate: true });
}

type UnfinishedRule = Pick<RuleDraft, 'text' | 'name' | 'original'>;

/** In the tab's own storage, by the diagram's name, so that it is there again when the diagram is. */
const storageKey = (): string => `faultline.1.rule.${model.peek()?.files[0]?.name}`;

export function unfinishedRule(): UnfinishedRule | undefined {
  return readStoredJson('sessionStorage', storageKey()) as UnfinishedRule | undefined;
}

/** Without `next`, the user is done with the draft. */
export function setDraft(next: RuleDraft | undefined): void {
  ruleDraft.value = next;
  const ownText = next?.isTextOwn ? next.text : '';
  const text = ownText || (next && textOf(next));
  if (!next || !text) return removeStored('sessionStorage', storageKey());
  const unfinished: UnfinishedRule = { text, name: next.name, original: next.original };
  writeStored('sessionStorage', storageKey(), JSON.stringify(unfinished));
}

export function editDraft(changed: Partial<RuleDraft>): void {
  setDraft({ ...(ruleDraft.peek() ?? BLANK_DRAFT), ...changed });
}

/** What the shown form says. It is empty while that is not filled in. */
export function textOf({ form, sentence, chart, text }: RuleDraft): string {
  if (form === 'text') return text;
  return (form === 'chart' ? chartText(chart) : sentenceText(sentence)) ?? '';
}

const LONGEST_DEFAULT_NAME = 160;

/** What a rule is called if the user gives it no name. A sentence speaks for itself. */
export function defaultName(text: string): string {
  return shortened(text.trim().replace(/\s+/g, ' '), LONGEST_DEFAULT_NAME);
}

function formFor(text: string, { sentence, chart }: RuleReading): Form {
  // The other forms would drop them.
  const hasComments = /\/[/*]/.test(text);
  if (hasComments) return 'text';
  if (sentence) return 'sentence';
  return chart ? 'chart' : 'text';
}

/** Shows a text in the form that suits it, or in the given one. */
export async function loadDraft(text: string, rest: Partial<RuleDraft> = {}): Promise<void> {
  try {
    const reading = await declarationLane.call('readRule', text);
    const { sentence, chart } = reading;
    const form = formFor(text, reading);
    editDraft({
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
  const current = ruleDraft.peek() ?? BLANK_DRAFT;
  if (form === current.form) return;
  if (current.form === 'text') return loadDraft(current.text, { form });
  const written = form === 'text' && !current.isTextOwn ? textOf(current) : '';
  editDraft({ form, text: written || current.text });
}
