/** What a decision gives: for values that the user types, and in the run. */

import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { DecisionView, InputField, RunTrial, Trial } from '../../pkg/faultline';
import { given } from '../run/given';
import { run } from '../run/state';
import { nameOf } from '../store/names';
import { useLatest } from '../store/useLatest';
import { decider, fieldName, focusedCard, isTrying, typed, typedFor } from './state';

/** There is none until something is typed, unless the decision needs nothing. */
export function useTypedTrial(number: number, { fields }: DecisionView): Trial | undefined {
  const texts = fields.map(typedFor);
  const isAsked = !fields.length || texts.some((text) => text.trim());
  const ask = (): Promise<Trial> => decider.call('decideTyped', number, texts);
  return useLatest(isAsked ? ask : undefined, [JSON.stringify(texts)]);
}

/** There is none until the run has passed a task that needs the decision. */
export function useRunTrial(number: number | undefined): RunTrial | undefined {
  const current = run.value;
  const ask =
    number === undefined || !current
      ? undefined
      : () => decider.call('decideInRun', number, current.line.run(current.position), given.peek());
  return useLatest(ask, [current?.line, current?.position, given.value]);
}

function Result({ trial }: { trial: Trial }): JSX.Element {
  return <p class={`callout trial ${trial.failure === 'conflict' ? 'bad' : 'info'}`}>{trial.message}</p>;
}

export function InRun({ found, isMarked }: { found: RunTrial; isMarked: boolean }): JSX.Element {
  const { task, step, known, trial } = found;
  return (
    <section class="stack in-run">
      <div>
        <h3>In this run</h3>
        <p class="hint">
          {nameOf(task)}, at step {step}
        </p>
      </div>
      {isMarked ? (
        <Result trial={trial} />
      ) : (
        <button type="button" class="small" onClick={() => (isTrying.value = false)}>
          Mark the run's rows
        </button>
      )}
      {known.length > 0 && <p class="hint">Known: {known.join('; ')}.</p>}
    </section>
  );
}

function type(texts: Record<string, string>): void {
  typed.value = texts;
  isTrying.value = true;
  focusedCard.value = undefined;
}

function Field({ field }: { field: InputField }): JSX.Element {
  const list = useId();
  const name = fieldName(field);
  return (
    <label class="row">
      <span class="mono" title={name}>
        {name}
      </span>
      <input
        type="text"
        list={list}
        placeholder="any"
        autocomplete="off"
        spellcheck={false}
        value={typedFor(field)}
        onInput={({ currentTarget }) => type({ ...typed.peek(), [name]: currentTarget.value })}
      />
      <datalist id={list}>
        {field.suggestions.map((value) => (
          <option value={value} />
        ))}
      </datalist>
    </label>
  );
}

export function TryValues({ decision, trial }: { decision: DecisionView; trial: Trial | undefined }): JSX.Element {
  const hasText = decision.fields.some(typedFor);
  return (
    <section class="stack try-values">
      <div class="row">
        <h3 class="grow">Try values</h3>
        {hasText && (
          <button type="button" class="small quiet" onClick={() => type({})}>
            Clear
          </button>
        )}
      </div>
      {decision.fields.map((field) => (
        <Field field={field} />
      ))}
      <div aria-live="polite">
        {trial && <Result trial={trial} />}
        {!trial && !hasText && <p class="hint">Type a number, a text, true, false or null, and see which rule hits.</p>}
      </div>
    </section>
  );
}
