/** One message of a chart, with its constraints. */

import type { ComponentChildren, JSX } from 'preact';
import type { ChartItem, Constraint, MessageKind } from '../../pkg/faultline';
import { removed, replaced } from '../base/lists';
import { IconButton } from '../ui/Icon';
import { takeChoice } from '../ui/menus';
import { Names, pickName } from './Names';

export type Message = Extract<ChartItem, { type: 'message' }>;

const KINDS: Record<MessageKind, string> = {
  regular: 'When (regular)',
  required: 'Must follow (required)',
  fail: 'Must not follow (fail)',
};

const CONSTRAINTS = [
  { label: 'Not before it', wanted: false, after: false },
  { label: 'Not after it', wanted: false, after: true },
  { label: 'Needed before it', wanted: true, after: false },
  { label: 'Needed after it', wanted: true, after: true },
];

interface ConstraintRowProps {
  constraint: Constraint;
  onChange: (changed: Constraint) => void;
  onRemove: () => void;
}

function ConstraintRow({ constraint, onChange, onRemove }: ConstraintRowProps): JSX.Element {
  const { wanted, after, chain } = constraint;
  const setChain = (links: string[][]): void => (links.length ? onChange({ ...constraint, chain: links }) : onRemove());
  const extend = async (): Promise<void> => {
    const name = await pickName('Pick the next link of the chain');
    if (name !== undefined) setChain([...chain, [name]]);
  };
  return (
    <div class="constraint">
      <div class="row">
        <span class="grow hint">
          {CONSTRAINTS.find((kind) => kind.wanted === wanted && kind.after === after)?.label}
        </span>
        <button
          type="button"
          class="small quiet muted"
          title="Make it a chain of messages"
          onClick={() => void extend()}
        >
          + then
        </button>
        <IconButton icon="cross" label="Remove the constraint" onClick={onRemove} />
      </div>
      {chain.map((names, index) => (
        <div class="row">
          {index > 0 && <span class="muted">then</span>}
          <Names
            names={names}
            prompt="Pick a message or a task"
            onChange={(changed) => setChain(changed.length ? replaced(chain, index, changed) : removed(chain, index))}
          />
        </div>
      ))}
    </div>
  );
}

interface Props {
  message: Message;
  onChange: (message: Message) => void;
  /** The buttons that move and delete it. */
  tools: ComponentChildren;
}

export function ChartMessage({ message, onChange, tools }: Props): JSX.Element {
  const { kind, strict, names, constraints } = message;
  const constrain = async (select: HTMLSelectElement): Promise<void> => {
    const chosen = takeChoice(select, CONSTRAINTS);
    if (!chosen) return;
    const { label, wanted, after } = chosen;
    const name = await pickName(`${label}: pick a message or a task`);
    if (name !== undefined) onChange({ ...message, constraints: [...constraints, { wanted, after, chain: [[name]] }] });
  };
  return (
    <li class={`chart-item ${kind}`}>
      <div class="row">
        <select
          class="grow"
          aria-label="Kind of message"
          value={kind}
          onChange={(event) => onChange({ ...message, kind: event.currentTarget.value as MessageKind })}
        >
          {Object.entries(KINDS).map(([key, label]) => (
            <option value={key}>{label}</option>
          ))}
        </select>
        {tools}
      </div>
      <Names
        names={names}
        prompt="Pick a message or a task"
        canBeEmpty={false}
        onChange={(changed) => onChange({ ...message, names: changed })}
      />
      {constraints.map((constraint, index) => (
        <ConstraintRow
          constraint={constraint}
          onChange={(changed) => onChange({ ...message, constraints: replaced(constraints, index, changed) })}
          onRemove={() => onChange({ ...message, constraints: removed(constraints, index) })}
        />
      ))}
      <div class="row hint">
        <label class="row grow" title="No other message or task comes before it">
          <input
            type="checkbox"
            checked={strict}
            onChange={(event) => onChange({ ...message, strict: event.currentTarget.checked })}
          />
          At once (strict)
        </label>
        <select
          class="plain-select"
          aria-label="Add a constraint"
          onChange={(event) => void constrain(event.currentTarget)}
        >
          <option>+ constraint</option>
          {CONSTRAINTS.map(({ label, after }) => (
            <option disabled={after ? kind === 'fail' : strict}>{label}</option>
          ))}
        </select>
      </div>
    </li>
  );
}
