/** The editor of a Property Sequence Chart. */

import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { ChartItem, Route } from '../../pkg/faultline';
import { removed, replaced } from '../base/lists';
import { declarationLane } from '../data/store';
import { line } from '../run/state';
import { recordScenario } from '../scenarios/actions';
import { ownScenarios } from '../scenarios/storage';
import { complain } from '../store/alerts';
import { Icon, IconButton } from '../ui/Icon';
import { takeChoice } from '../ui/menus';
import './chart.css';
import { ChartDrawing } from './ChartDrawing';
import { ChartMessage } from './ChartMessage';
import { editDraft, loadDraft } from './draft';
import { pickName } from './Names';

type Frame = Exclude<ChartItem, { type: 'message' }>;

interface ListProps {
  items: ChartItem[];
  onChange: (items: ChartItem[]) => void;
}

const FRAMES: { label: string; empty: Frame }[] = [
  { label: 'One of (alt)', empty: { type: 'alt', branches: [[], []] } },
  { label: 'In any order (par)', empty: { type: 'par', branches: [[], []] } },
  { label: 'Repeat (loop)', empty: { type: 'loop', least: 1, most: 2, body: [] } },
];

interface FrameItemProps {
  frame: Frame;
  onChange: (frame: Frame) => void;
  /** The buttons that move and delete it. */
  tools: JSX.Element;
}

function FrameItem({ frame, onChange, tools }: FrameItemProps): JSX.Element {
  const title = (
    <div class="row">
      <strong class="grow">{FRAMES.find(({ empty }) => empty.type === frame.type)?.label}</strong>
      {tools}
    </div>
  );
  if (frame.type === 'loop') {
    const count = (key: 'least' | 'most'): JSX.Element => (
      <input
        type="number"
        class="count"
        min={0}
        max={100}
        aria-label={`At ${key}`}
        value={frame[key]}
        onInput={(event) => onChange({ ...frame, [key]: Number(event.currentTarget.value) })}
      />
    );
    return (
      <li class="chart-item frame">
        {title}
        <div class="row">
          {count('least')} to {count('most')} times
        </div>
        <Items items={frame.body} onChange={(body) => onChange({ ...frame, body })} />
      </li>
    );
  }
  const { branches } = frame;
  const word = frame.type === 'alt' ? 'or' : 'and';
  const setBranch = (index: number, branch: ChartItem[]): void =>
    onChange({ ...frame, branches: replaced(branches, index, branch) });
  const removeBranch = (index: number): void => onChange({ ...frame, branches: removed(branches, index) });
  return (
    <li class="chart-item frame">
      {title}
      {branches.map((branch, index) => (
        <>
          <div class="row separator" hidden={!index}>
            <span class="grow muted">{word}</span>
            <IconButton icon="cross" label="Remove the branch" onClick={() => removeBranch(index)} />
          </div>
          <Items items={branch} onChange={(items) => setBranch(index, items)} />
        </>
      ))}
      <button type="button" class="small quiet muted" onClick={() => setBranch(branches.length, [])}>
        + {word} another branch
      </button>
    </li>
  );
}

function Items({ items, onChange, isTop }: ListProps & { isTop?: boolean }): JSX.Element {
  // The chart may be changed while a message is being picked.
  const latest = useRef({ items, onChange });
  latest.current = { items, onChange };
  const addMessage = async (): Promise<void> => {
    const name = await pickName('Pick a message or a task');
    const { items: before, onChange: change } = latest.current;
    const kind = isTop && !before.length ? 'regular' : 'required';
    if (name !== undefined)
      change([...before, { type: 'message', kind, strict: false, names: [name], constraints: [] }]);
  };
  return (
    <ol class="list">
      {items.map((item, index) => {
        const set = (changed: ChartItem): void => onChange(replaced(items, index, changed));
        const raise = (): void => onChange(removed(items, index).toSpliced(index - 1, 0, item));
        const tools = (
          <span class="item-tools">
            <IconButton icon="back" label="Move up" disabled={!index} onClick={raise} />
            <IconButton icon="trash" label="Remove" onClick={() => onChange(removed(items, index))} />
          </span>
        );
        return item.type === 'message' ? (
          <ChartMessage message={item} onChange={set} tools={tools} />
        ) : (
          <FrameItem frame={item} onChange={set} tools={tools} />
        );
      })}
      <li class="row">
        <button type="button" class="blank grow" onClick={() => void addMessage()}>
          <Icon name="pointer" /> Add a message
        </button>
        <select
          class="plain-select"
          aria-label="Add a frame"
          onChange={({ currentTarget: select }) => {
            const frame = takeChoice(select, FRAMES);
            if (frame) onChange([...items, frame.empty]);
          }}
        >
          <option>+ frame</option>
          {FRAMES.map(({ label }) => (
            <option>{label}</option>
          ))}
        </select>
      </li>
    </ol>
  );
}

/** The index is that of a scenario, or just past them for the run in the stepper. */
async function startFrom(index: number): Promise<void> {
  const steps = line.peek();
  const scenario = ownScenarios.peek()[index] ?? (steps && (await recordScenario('The run', steps)));
  if (scenario) await loadDraft(await declarationLane.call('chartOfScenario', scenario.text), { form: 'chart' });
}

export function ChartForm({ items, routes }: { items: ChartItem[]; routes: readonly Route[] }): JSX.Element {
  const sources = [
    ...ownScenarios.value.map(({ name }) => name),
    ...(line.value?.length ? ['The run in the stepper'] : []),
  ];
  return (
    <div class="stack chart-form">
      {items.length > 0 ? (
        <ChartDrawing items={items} routes={routes} />
      ) : (
        <p class="hint">
          List messages or tasks in order: when the first ones happen, the next must follow, or must not.
        </p>
      )}
      <Items isTop items={items} onChange={(chart) => editDraft({ chart })} />
      {!items.length && sources.length > 0 && (
        <select
          aria-label="Start from a scenario"
          onChange={(event) => void startFrom(event.currentTarget.selectedIndex - 1).catch(complain)}
        >
          <option>Or start from a scenario…</option>
          {sources.map((name) => (
            <option>{name}</option>
          ))}
        </select>
      )}
    </div>
  );
}
