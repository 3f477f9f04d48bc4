/** What is known of each variable at this point of the run, and the values that the user gives. */
import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { VariableView } from '../../../pkg/faultline';
import { count } from '../../base/text';
import { Icon } from '../../ui/Icon';
import { runToChoice, seek } from '../actions';
import { givenValues, textFor, withText } from '../given';
import { run } from '../state';
import { Payload } from './Payload';
import './values.css';

/** Of more than this, those of which nothing is known are folded away. */
const MOST_UNFOLDED = 8;

function StepLink({ step }: { step: number }): JSX.Element {
  return (
    <button type="button" title={run.value?.line.moments[step]?.step?.text} onClick={() => seek(step)}>
      step {step}
    </button>
  );
}

function Source({ variable: { step, isSet, doubt } }: { variable: VariableView }): JSX.Element | null {
  if (step === undefined) return null;
  return (
    <p class="hint source">
      {isSet ? 'Set in' : 'Known since'} <StepLink step={step} />.{' '}
      {doubt !== undefined && (
        <>
          Code or input in <StepLink step={doubt} /> may have changed it.
        </>
      )}
    </p>
  );
}

function Row({ variable }: { variable: VariableView }): JSX.Element {
  const { name, process, known, isDeclared, takesValue, suggestions } = variable;
  const list = useId();
  const shown = known ?? (isDeclared ? 'not set yet' : undefined);
  return (
    <li data-variable={name}>
      <span>
        <code>{name}</code> {process && <span class="hint">in {process} </span>}
        {shown && (
          <>
            is <strong class="known">{shown}</strong>
          </>
        )}
      </span>
      {takesValue && (
        <input
          class="mono"
          list={list}
          aria-label={`Value of ${name}`}
          placeholder="any"
          autocomplete="off"
          spellcheck={false}
          value={textFor(givenValues.value, name)}
          onInput={(event) => (givenValues.value = withText(givenValues.peek(), name, event.currentTarget.value))}
        />
      )}
      <datalist id={list}>
        {suggestions.map((value) => (
          <option value={value} />
        ))}
      </datalist>
      <Source variable={variable} />
    </li>
  );
}

function Rows({ variables }: { variables: readonly VariableView[] }): JSX.Element {
  return (
    <ul class="list variables">
      {variables.map((variable) => (
        <Row key={`${variable.process} ${variable.name}`} variable={variable} />
      ))}
    </ul>
  );
}

function Folded({ title, variables }: { title: string; variables: readonly VariableView[] }): JSX.Element | null {
  const [isOpen, setOpen] = useState(false);
  if (!variables.length) return null;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && <Rows variables={variables} />}
    </details>
  );
}

/** The row of a value that is only given. */
const unreadRow = (name: string): VariableView => ({
  name,
  process: undefined,
  known: undefined,
  step: undefined,
  doubt: undefined,
  isSet: false,
  isDeclared: false,
  takesValue: true,
  suggestions: [],
});

export function Variables({ variables }: { variables: readonly VariableView[] }): JSX.Element {
  const [isPasting, setPasting] = useState(false);
  const given = Object.keys(givenValues.value);
  const isShown = (variable: VariableView, index: number): boolean => index < MOST_UNFOLDED || !!variable.known;
  const folded = variables.filter((variable, index) => !isShown(variable, index));
  const unread = given.filter((path) => !variables.some(({ name }) => name === path));
  return (
    <section class="stack" aria-label="Variables">
      <div class="row">
        <h3 class="grow">Variables</h3>
        <button type="button" class="small quiet" aria-expanded={isPasting} onClick={() => setPasting(!isPasting)}>
          Paste JSON
        </button>
      </div>
      {isPasting && <Payload onClose={() => setPasting(false)} />}
      <Rows variables={variables.filter(isShown)} />
      <Folded title={count(folded.length, 'more variable')} variables={folded} />
      <Folded
        title={`${count(unread.length, 'value')} that no condition reads here`}
        variables={unread.map(unreadRow)}
      />
      {given.length ? (
        <div class="row">
          <button type="button" class="small" disabled={!!run.value?.view.end} onClick={runToChoice}>
            <Icon name="play" /> Run with these values
          </button>
          <button type="button" class="small quiet" onClick={() => (givenValues.value = {})}>
            Clear
          </button>
        </div>
      ) : (
        <p class="hint">Type a value and the run follows it, or take a flow and see what that says of the value.</p>
      )}
    </section>
  );
}
