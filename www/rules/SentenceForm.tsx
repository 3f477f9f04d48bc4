/** A sentence with blanks. Its *slots* are the blanks of the pattern, and its *bounds* those of the scope. */

import type { JSX } from 'preact';
import type { Pattern, Scope, Sentence, Variable } from '../../pkg/faultline';
import { removed, replaced } from '../base/lists';
import { dataOverview } from '../data/store';
import { BLANK_DRAFT, editDraft, ruleDraft } from './draft';
import { blanksOf, grammar, patternOf, scopeOf } from './grammar';
import { Names, pickName } from './Names';

type Part = 'slots' | 'bounds';

/** A variable with more values has its conditions typed, not listed. */
const MOST_LISTED_VALUES = 12;

const PROMPTS: Record<Part, { first: string; later: string }> = {
  slots: { first: 'Pick a task', later: 'Pick the other task' },
  bounds: { first: 'Pick the limit', later: 'Pick the end' },
};

const promptFor = (part: Part, index: number): string => (index ? PROMPTS[part].later : PROMPTS[part].first);

const current = (): Sentence => (ruleDraft.peek() ?? BLANK_DRAFT).sentence;

function change(changed: Partial<Sentence>): void {
  editDraft({ sentence: { ...current(), ...changed } });
}

/** After one blank is filled, the next empty one asks for its element by itself. */
async function fill(part: Part, index: number, names: string[]): Promise<void> {
  const before = blanksOf(current())[part];
  const isSpare = part === 'slots' && index > 0 && before.length > patternOf(current()).blanks;
  const after = isSpare && !names.length ? removed(before, index) : replaced(before, index, names);
  change({ [part]: after });
  const next = after.findIndex((blank) => !blank.length);
  if (before[index]?.length || next <= index) return;
  const name = await pickName(promptFor(part, next));
  if (name !== undefined) await fill(part, next, [name]);
}

async function addSlot(): Promise<void> {
  const name = await pickName('Pick another task that must come first');
  if (name !== undefined) change({ slots: [...current().slots, [name]] });
}

function conditionsOn({ name, values }: Variable): string[] {
  if (values.length > MOST_LISTED_VALUES) return [];
  return values.map((value) => (/^[\w.]+$/.test(value) ? `${name} = ${value}` : `${name} = "${value}"`));
}

export function SentenceForm({ sentence }: { sentence: Sentence }): JSX.Element {
  const pattern = patternOf(sentence);
  const scope = scopeOf(sentence);
  const blanks = blanksOf(sentence);
  const laterSlots = blanks.slots.slice(1);
  const canAddSlot = pattern.isOpenEnded && !!laterSlots[0]?.length;
  const conditions = (dataOverview.value?.variables ?? []).flatMap(conditionsOn);
  const blank = (part: Part, index: number): JSX.Element => (
    <Names
      names={blanks[part][index] ?? []}
      prompt={promptFor(part, index)}
      conditions={part === 'bounds' || pattern.takesConditions ? conditions : []}
      onChange={(names) => void fill(part, index, names)}
    />
  );

  return (
    <div class="stack sentence">
      {blank('slots', 0)}
      <div class="row">
        <select
          class="grow"
          aria-label="What must hold"
          value={sentence.pattern}
          onChange={(event) => change({ pattern: event.currentTarget.value as Pattern })}
        >
          {grammar().patterns.map(({ pattern, label }) => (
            <option value={pattern}>{label}</option>
          ))}
        </select>
        {pattern.hasCount && (
          <label class="row">
            <input
              type="number"
              class="count"
              min={0}
              max={grammar().maxCount}
              aria-label="Times"
              value={sentence.count}
              onInput={(event) => change({ count: Number(event.currentTarget.value) })}
            />
            {sentence.count === 1 ? 'time' : 'times'}
          </label>
        )}
      </div>
      {laterSlots.map((_, index) => (
        <div class="row">
          {index > 0 && 'and'}
          {blank('slots', index + 1)}
          <button
            type="button"
            class="small quiet muted"
            hidden={!canAddSlot || index < laterSlots.length - 1}
            title="Something else must come first as well"
            onClick={() => void addSlot()}
          >
            + and
          </button>
        </div>
      ))}
      <select
        aria-label="Where in the run"
        value={sentence.scope}
        onChange={(event) => change({ scope: event.currentTarget.value as Scope })}
      >
        {grammar().scopes.map(({ scope, label }) => (
          <option value={scope}>{label}</option>
        ))}
      </select>
      {scope.words.map((word, index) => (
        <div class="row">
          {index > 0 && word}
          {blank('bounds', index)}
        </div>
      ))}
      {scope.hint && <p class="hint">{scope.hint}</p>}
    </div>
  );
}
