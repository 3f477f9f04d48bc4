/** Declares one variable: its values, its first value and who sets it. */

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { DeclaredVariable } from '../../pkg/faultline';
import { removed, replaced } from '../base/lists';
import { pickElement } from '../diagram/pick';
import { explain } from '../store/alerts';
import { nameOf } from '../store/names';
import { Icon, IconButton } from '../ui/Icon';
import { Sentence } from '../ui/Sentence';

/** A declaration has the first type whose pattern its values match. */
const TYPES = [
  { name: 'boolean', label: 'True or false', example: 'boolean', pattern: /^boolean$/i },
  { name: 'range', label: 'A number in a range', example: '0..3', pattern: /^[-\d\s]+\.\.[-\d\s]+$/ },
  { name: 'list', label: 'One of a list', example: 'low, high', pattern: /^/ },
] as const;

interface Props {
  variable: DeclaredVariable;
  onSave: (variable: DeclaredVariable) => Promise<void>;
  onClose: () => void;
}

export function VariableForm({ variable, onSave, onClose }: Props): JSX.Element {
  const [draft, setDraft] = useState(variable);
  const [typeIndex, setTypeIndex] = useState(TYPES.findIndex(({ pattern }) => pattern.test(variable.values)));
  const type = TYPES[typeIndex]?.name;
  const [error, setError] = useState<string>();
  const edit = (changed: Partial<DeclaredVariable>): void => setDraft((old) => ({ ...old, ...changed }));
  const hints = type === 'boolean' ? ['true', 'false'] : draft.values.split(/,|\.\./).map((value) => value.trim());

  const addSetter = async (): Promise<void> => {
    const element = await pickElement('Which task sets it?', ({ kind }) => /task|subprocess|call|event$/.test(kind));
    if (element) setDraft((old) => ({ ...old, sets: [...old.sets, { by: element.id, to: '' }] }));
  };

  const valuesField = (label: string, value: string, onInput: (value: string) => void): JSX.Element => (
    <input
      class="grow"
      list="variable-values"
      aria-label={label}
      placeholder="any value"
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );

  return (
    <form
      class="card stack"
      aria-label="Variable"
      onSubmit={(event) => {
        event.preventDefault();
        onSave(draft).then(onClose, (refusal) => setError(explain(refusal)));
      }}
    >
      <label class="field">
        Name
        <input required value={draft.name} onInput={(event) => edit({ name: event.currentTarget.value })} />
      </label>
      <label class="field">
        Type
        <select
          value={typeIndex}
          onChange={({ currentTarget: { selectedIndex } }) => {
            setTypeIndex(selectedIndex);
            edit({ values: TYPES[selectedIndex]?.example });
          }}
        >
          {TYPES.map(({ label }, index) => (
            <option value={index}>{label}</option>
          ))}
        </select>
      </label>
      <label class="field" hidden={type === 'boolean'}>
        {type === 'range' ? 'Range' : 'Values, with commas between them'}
        <input required value={draft.values} onInput={(event) => edit({ values: event.currentTarget.value })} />
      </label>
      <datalist id="variable-values">
        {hints.map((value) => (
          <option value={value} />
        ))}
      </datalist>
      <label class="row">At first it is {valuesField('First value', draft.first, (first) => edit({ first }))}</label>
      {draft.sets.map((set, index) => (
        <div class="row setter">
          <span>
            <em class="name">{nameOf(set.by)}</em> sets it to
          </span>
          {valuesField(`Values set by ${nameOf(set.by)}`, set.to, (to) =>
            edit({ sets: replaced(draft.sets, index, { ...set, to }) }),
          )}
          <IconButton
            icon="cross"
            label={`Remove ${nameOf(set.by)}`}
            onClick={() => edit({ sets: removed(draft.sets, index) })}
          />
        </div>
      ))}
      <div>
        <button type="button" class="small" onClick={() => void addSetter()}>
          <Icon name="pointer" /> Pick a task that sets it
        </button>
      </div>
      <p class="hint">Where you allow several values, every one of them is tried.</p>
      {error && (
        <p class="callout bad" role="alert">
          <Sentence text={error} />
        </p>
      )}
      <div class="row">
        <button class="primary">Save variable</button>
        <button type="button" class="quiet" onClick={onClose}>
          Cancel
        </button>
      </div>
    </form>
  );
}
