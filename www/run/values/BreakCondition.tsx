/** The condition under which a breakpoint stops the run. */
import type { JSX } from 'preact';
import { explain } from '../../store/alerts';
import { useLatest } from '../../store/useLatest';
import { Sentence } from '../../ui/Sentence';
import { breakConditions, textFor, withText } from '../given';
import { stepper } from '../state';

export function BreakCondition({ element }: { element: string }): JSX.Element {
  const text = textFor(breakConditions.value, element);
  const check = (): Promise<string> => stepper.call('checkCondition', text).then(() => '', explain);
  const error = useLatest(text ? check : undefined, [text]);
  return (
    <div class="field">
      <label class="field">
        Break only if
        <input
          class="mono"
          placeholder="amount > 1000"
          autocomplete="off"
          spellcheck={false}
          aria-invalid={!!error}
          value={text}
          onInput={({ currentTarget }) => {
            breakConditions.value = withText(breakConditions.peek(), element, currentTarget.value);
          }}
        />
      </label>
      <p class="hint" aria-live="polite">
        {error && <Sentence text={`${error} `} />}
        {text && 'It also stops where the condition is not known to be false.'}
      </p>
    </div>
  );
}
