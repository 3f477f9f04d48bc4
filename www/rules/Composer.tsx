/** Where a rule is written. It is checked, and colors the diagram, as soon as it makes sense. */

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { RuleReading, SavedRule } from '../../pkg/faultline';
import { upserted } from '../base/lists';
import { declare } from '../data/store';
import { complain, explain } from '../store/alerts';
import { createLane } from '../store/lane';
import { holdsRules } from '../store/model';
import { useJob } from '../store/useJob';
import { activeRule } from '../store/view';
import { JobStatus } from '../ui/JobStatus';
import { TYPING_PAUSE_MS, useDebounced } from '../ui/useDebounced';
import { toneOf, VerdictMark } from '../ui/VerdictMark';
import { Refusal } from '../worker/errors';
import { ChartForm } from './ChartForm';
import { defaultName, editDraft, type Form, type RuleDraft, setDraft, switchTo, textOf } from './draft';
import { SentenceForm } from './SentenceForm';
import { TextForm } from './TextForm';
import { Explanation, levelOf, ShowRun } from './Verdict';

const FORMS: Record<Form, string> = { sentence: 'Sentence', chart: 'Chart', text: 'Type it' };

const reader = createLane();
const checker = createLane();

async function save(text: string, { name, original }: RuleDraft): Promise<void> {
  const rule = { name: name.trim() || defaultName(text), text: text.trim() };
  // The rule itself is there already after a second click.
  const isOld = (other: SavedRule): boolean =>
    [original, rule].some((same) => same?.name === other.name && same.text === other.text);
  await declare(({ rules }) => ({ rules: upserted(rules, rule, isOld) }));
  setDraft(undefined);
  activeRule.value = { text: rule.text, title: rule.name };
}

/**
 * Makes each readable version of the draft the active rule, so that one which is being retyped keeps the colors of the
 * last. Colors that the user has switched off stay off until the text changes. Returns the way to switch them off.
 */
function useDraftColors(text: string | undefined, readable: string | undefined, title: string): () => void {
  const lastReadable = useRef<string | undefined>(undefined);
  const switchOff = (): void => {
    if (activeRule.peek()?.text === lastReadable.current) activeRule.value = undefined;
  };
  useLayoutEffect(() => {
    if (readable) {
      const isNew = readable !== lastReadable.current;
      if (isNew || activeRule.peek()?.text === readable) activeRule.value = { text: readable, title };
      lastReadable.current = readable;
    } else if (text?.trim() === '') {
      switchOff();
      lastReadable.current = undefined;
    }
  }, [readable, title, text]);
  return switchOff;
}

function Translation({ reading: { formula, automaton } }: { reading: RuleReading }): JSX.Element {
  return (
    <details>
      <summary>{formula ? 'Show the formula' : 'Show as a GPSL automaton'}</summary>
      <pre class="mono translation" tabIndex={0}>
        {formula ?? automaton}
      </pre>
    </details>
  );
}

export function Composer({ current, canClose }: { current: RuleDraft; canClose: boolean }): JSX.Element {
  const { form, name, original } = current;
  const text = useDebounced(textOf(current), form === 'text' ? TYPING_PAUSE_MS : 0);
  const reading = useJob(reader, text?.trim() ? (call) => call('readRule', text) : undefined, [text]).value;
  const valid = reading && !reading.error ? text : undefined;
  const check = useJob(checker, valid ? (call) => call('checkRule', valid) : undefined, [valid]);
  const title = name.trim() || defaultName(valid ?? '');

  // The lifelines stay where they are while the next reading is on its way.
  const routes = useRef(reading?.routes ?? []);
  routes.current = reading?.routes ?? routes.current;

  const switchColorsOff = useDraftColors(text, valid, title);

  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (canClose) card.current?.scrollIntoView({ block: 'nearest' });
  }, [original]);

  const close = (): void => {
    switchColorsOff();
    setDraft(undefined);
  };

  return (
    <section ref={card} class="card stack composer" aria-label={original ? 'Edit the rule' : 'New rule'}>
      <div class="forms" role="group" aria-label="How to write it">
        {Object.entries(FORMS).map(([key, label]) => (
          <button type="button" class="small" aria-pressed={key === form} onClick={() => void switchTo(key as Form)}>
            {label}
          </button>
        ))}
      </div>
      {form === 'sentence' && <SentenceForm sentence={current.sentence} />}
      {form === 'chart' && <ChartForm items={current.chart} routes={routes.current} />}
      {form === 'text' && <TextForm text={current.text} mistake={reading?.error?.position} />}
      {reading?.error && (
        <p class={`callout ${form === 'text' ? 'bad' : 'warn'}`} role="alert">
          {form === 'text' ? explain(new Refusal(reading.error)) : reading.error.message}
        </p>
      )}
      <div class="stack" aria-live="polite" hidden={check.status === 'idle'}>
        <JobStatus doing="Checking" job={check} />
        {valid && check.value && (
          <div
            class={`callout row verdict ${toneOf(levelOf(check.value))}`}
            data-check="property"
            data-verdict={check.value.finding.verdict}
          >
            <VerdictMark verdict={levelOf(check.value)} />
            <div class="stack grow">
              <Explanation result={check.value} />
              <ShowRun result={check.value} rule={{ text: valid, title }} />
            </div>
          </div>
        )}
      </div>
      {reading?.advice && <p class="hint">{reading.advice}</p>}
      {valid && reading && <Translation reading={reading} />}
      <form
        class="row"
        hidden={!canClose && !textOf(current)}
        onSubmit={(event) => {
          event.preventDefault();
          if (valid && holdsRules()) save(valid, current).catch(complain);
        }}
      >
        <input
          class="grow"
          aria-label="Name of the rule"
          placeholder="Name (optional)"
          value={name}
          onInput={(event) => editDraft({ name: event.currentTarget.value })}
        />
        <button class="primary" disabled={!valid} hidden={!holdsRules()}>
          Save rule
        </button>
        <button type="button" class="quiet" onClick={close}>
          {canClose ? 'Cancel' : 'Clear'}
        </button>
      </form>
    </section>
  );
}
