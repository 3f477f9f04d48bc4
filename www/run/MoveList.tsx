import type { JSX } from 'preact';
import type { BranchView, Color, MoveView, RunView } from '../../pkg/faultline';
import { once } from '../ui/clicks';
import { Icon } from '../ui/Icon';
import { Sentence } from '../ui/Sentence';
import { decide, take } from './actions';
import { advice, colorOfBranch, meaning, safetyOf } from './advice';
import { Condition } from './Condition';
import { ask } from './questions';
import type { Run } from './state';

/** Past this many, the rest are reached on the diagram or through the finder. */
const MOST_LISTED = 40;

/** The first moves have the keys 1 to 9. */
const NUMBER_KEYS = 9;

function Outlook({ color }: { color: Color | undefined }): JSX.Element | null {
  const { tone, text } = meaning(color);
  return text ? <span class={`badge ${tone}`}>{text}</span> : null;
}

function Branch({ branch, view }: { branch: BranchView; view: RunView }): JSX.Element {
  const button = ({ enable, label }: { enable: boolean; label: string }): JSX.Element => (
    <button
      type="button"
      class="small"
      aria-label={`${label} ${branch.text}`}
      aria-pressed={branch.enabled === enable}
      disabled={branch.isForced}
      onClick={once(() => decide({ element: branch.flow, enable }))}
    >
      {label}
    </button>
  );
  return (
    <li class="row">
      <span class="grow">
        <Sentence text={branch.text} /> {branch.isDefault && <span class="hint">(default) </span>}
        <Outlook color={colorOfBranch(branch)} />
        <Condition view={view} element={branch.flow} />
      </span>
      {button({ enable: true, label: 'Enable' })}
      {!branch.isDefault && button({ enable: false, label: 'Disable' })}
    </li>
  );
}

function Move({ move, index, view }: { move: MoveView; index: number; view: RunView }): JSX.Element {
  const color = advice.value?.moves[index];
  const message = safetyOf(index);
  return (
    <li class={move.branches.length ? 'split' : ''}>
      <div class="row">
        <button
          type="button"
          class={`offer grow ${move.isRuledOut ? 'ruled-out' : ''}`}
          data-color={color}
          disabled={!move.isComplete}
          onClick={once(() => take(move))}
        >
          {index < NUMBER_KEYS && <kbd aria-hidden="true">{index + 1}</kbd>}
          <span class="grow">
            <Sentence text={move.text} />{' '}
            {move.isExternal && (
              <span class="badge plain" title="A timer, a condition or a partner outside the diagram. You decide when.">
                <Icon name="world" /> you decide
              </span>
            )}{' '}
            {message && (
              <span class={`badge ${message.risk ? 'bad' : 'good'}`} title={message.risk}>
                {message.risk ? 'not safe to send' : 'safe to send'}
              </span>
            )}{' '}
            {move.isRuledOut && <span class="badge plain">not with your values</span>} <Outlook color={color} />
            <Condition view={view} element={move.anchor} />
          </span>
        </button>
        {move.entersCall && (
          <button
            type="button"
            class="small"
            title="Run the called process to its end"
            onClick={once(() => ask('stepOver', move.element))}
          >
            Step over
          </button>
        )}
      </div>
      {move.branches.length > 0 && (
        <ul class="list">
          {move.branches.map((branch) => (
            <Branch key={branch.flow} branch={branch} view={view} />
          ))}
        </ul>
      )}
    </li>
  );
}

export function MoveList({ run, only }: { run: Run; only?: ReadonlySet<MoveView> }): JSX.Element {
  const listed = [...run.view.moves.entries()].filter(([, move]) => !only || only.has(move));
  return (
    <ul class="list moves" aria-label="Possible moves">
      {listed.slice(0, MOST_LISTED).map(([index, move]) => (
        <Move move={move} index={index} view={run.view} />
      ))}
      {listed.length > MOST_LISTED && <li class="hint">{listed.length - MOST_LISTED} more are on the diagram.</li>}
    </ul>
  );
}
