/** The variables of the diagram, and those that it seems to need. */

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { DataOverview, DeclaredVariable } from '../../pkg/faultline';
import { groupBy, upserted } from '../base/lists';
import { pickElement } from '../diagram/pick';
import { complain } from '../store/alerts';
import { nameOf } from '../store/names';
import { Icon, IconButton } from '../ui/Icon';
import { Conditions } from './Conditions';
import './data.css';
import { declare, discard } from './store';
import { tieChoices } from './tie';
import { VariableForm } from './VariableForm';

const NEW: DeclaredVariable = { name: '', values: 'boolean', first: '', sets: [] };

function Summary({ variable: { name, values, first, sets } }: { variable: DeclaredVariable }): JSX.Element {
  return (
    <div class="grow">
      <code>{name}</code> <span class="muted">{values === 'boolean' ? 'true or false' : values}</span>
      <p class="hint">
        At first {first || 'any value'}.{sets.length > 0 && ` Set by ${sets.map(({ by }) => nameOf(by)).join(', ')}.`}
      </p>
    </div>
  );
}

/** In place of the variable that is called `oldName`. One that a second click brings again is there just once. */
function put(variable: DeclaredVariable, oldName?: string): Promise<void> {
  const isOld = (other: DeclaredVariable): boolean =>
    other.name === oldName || JSON.stringify(other) === JSON.stringify(variable);
  return declare(({ variables }) => ({ variables: upserted(variables, variable, isOld) }));
}

/** The conditions that were typed for a variable go with it. */
function remove(index: number, { choices, declarations }: DataOverview): Promise<void> {
  const name = declarations.variables[index]?.name;
  const reading = choices.flatMap(({ branches }) => branches).filter(({ reads }) => reads.includes(index));
  return discard('The variable', ({ variables, conditions }) => ({
    variables: variables.filter((variable) => variable.name !== name),
    conditions: conditions.filter(({ flow }) => !reading.some((branch) => branch.flow === flow)),
  }));
}

const release = (name: string): Promise<void> =>
  discard('The declaration', ({ unchanged = [] }) => ({
    unchanged: unchanged.filter(({ variable }) => variable !== name),
  }));

async function pickTie({ choices }: DataOverview): Promise<void> {
  const pick = (prompt: string, other?: string) =>
    pickElement(
      prompt,
      ({ id, kind }) => kind === 'exclusive-gateway' && id !== other && choices.some(({ node }) => node === id),
    );
  const first = await pick('Pick the first choice');
  const second = first && (await pick('Pick the choice that agrees with it', first.id));
  if (first && second) await tieChoices(first.id, second.id);
}

export function DataSection({ data }: { data: DataOverview }): JSX.Element {
  const [editing, setEditing] = useState<number | 'new'>();
  const { declarations, suggestions, ties, choices } = data;
  const close = (): void => setEditing(undefined);
  return (
    <section class="stack data" aria-label="Data">
      <h2>Data</h2>
      {!declarations.variables.length && (
        <p class="hint">
          The conditions in the diagram are read as they are. Declare a variable to limit its values, or to mention it
          in a rule.
        </p>
      )}
      <ul class="list">
        {declarations.variables.map((variable, index) => (
          <li key={variable.name}>
            {editing === index ? (
              <VariableForm variable={variable} onSave={(changed) => put(changed, variable.name)} onClose={close} />
            ) : (
              <div class="card row variable">
                <Summary variable={variable} />
                <IconButton icon="edit" label={`Edit ${variable.name}`} onClick={() => setEditing(index)} />
                <IconButton icon="trash" label={`Delete ${variable.name}`} onClick={() => void remove(index, data)} />
              </div>
            )}
          </li>
        ))}
        {Array.from(
          groupBy(declarations.unchanged ?? [], ({ variable }) => variable),
          ([name, steps]) => (
            <li key={`unchanged ${name}`} class="card row variable">
              <p class="grow">
                <code>{name}</code> does not change at {steps.map(({ by }) => nameOf(by)).join(', ')}.
              </p>
              <IconButton icon="trash" label={`Let ${name} change again`} onClick={() => void release(name)} />
            </li>
          ),
        )}
        {suggestions.map((variable) => (
          <li key={`suggested ${variable.name}`} class="card row variable suggested">
            <Summary variable={variable} />
            <button
              type="button"
              class="small"
              aria-label={`Add ${variable.name}`}
              title="A condition in the diagram reads this variable"
              onClick={() => void put(variable).catch(complain)}
            >
              <Icon name="plus" /> Add
            </button>
          </li>
        ))}
        {ties.map(([first, second]) => (
          <li key={`${first} ${second}`} class="card row variable suggested">
            <p class="grow">
              Do <em class="name">{nameOf(first)}</em> and <em class="name">{nameOf(second)}</em> always agree?
            </p>
            <button type="button" class="small" onClick={() => void tieChoices(first, second)}>
              <Icon name="link" /> Tie them
            </button>
          </li>
        ))}
      </ul>
      {editing === 'new' ? (
        <VariableForm variable={NEW} onSave={(variable) => put(variable)} onClose={close} />
      ) : (
        <div class="row wrap">
          <button type="button" onClick={() => setEditing('new')}>
            <Icon name="plus" /> New variable
          </button>
          <button
            type="button"
            hidden={choices.length < 2}
            title="Make two choices always agree"
            onClick={() => void pickTie(data)}
          >
            <Icon name="link" /> Tie two choices
          </button>
        </div>
      )}
      {choices.length > 0 && <Conditions choices={choices} />}
    </section>
  );
}
