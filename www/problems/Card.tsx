/** One finding, with what follows from it. */

import type { ComponentChildren, JSX } from 'preact';
import type { NeededChange } from '../../pkg/faultline';
import { TableButton } from '../decisions';
import { zoomTo } from '../diagram/main';
import { showRun } from '../run/actions';
import { complain } from '../store/alerts';
import { model } from '../store/model';
import { Icon } from '../ui/Icon';
import { Sentence } from '../ui/Sentence';
import { type Item, withConsequences } from './findings';
import { focusedProblem } from './state';

/** For a fault that needs two choices to disagree, which they may never do. */
function TieButton({ choices: [first, second] }: { choices: readonly [string, string] }): JSX.Element | null {
  if ([first, second].some((id) => model.value?.elements.get(id)?.kind !== 'exclusive-gateway')) return null;
  const tie = (): void => {
    import('../data/tie').then(({ tieChoices }) => tieChoices(first, second), complain);
  };
  return (
    <button type="button" title="Make both choices follow one variable" onClick={tie}>
      <Icon name="link" /> They always agree
    </button>
  );
}

/** For a fault that needs a variable to change, which it may never do. */
function HoldButton({ change }: { change: NeededChange }): JSX.Element {
  const hold = (): void => {
    import('../data/hold').then(({ holdVariable }) => holdVariable(change), complain);
  };
  return (
    <button type="button" title={`Say that ${change.variable} keeps its value between the two`} onClick={hold}>
      <Icon name="check" /> It does not change here
    </button>
  );
}

function Consequence({ item, cause }: { item: Item; cause: string }): JSX.Element {
  const { title, check, kind, finding } = item;
  return (
    <li data-kind={kind} data-check={check} data-verdict={check && finding.verdict}>
      <strong>{title}.</strong> <Sentence text={finding.message.replace(cause, '').trim()} />{' '}
      {finding.run ? (
        <button type="button" class="small quiet" onClick={() => showRun(finding, title)}>
          Show this run
        </button>
      ) : (
        <button type="button" class="small quiet" onClick={() => zoomTo(finding.elements)}>
          Show these
        </button>
      )}
    </li>
  );
}

export function Card(props: { item: Item; index: number; children: ComponentChildren }): JSX.Element {
  const { item, index, children } = props;
  const { title, level, finding, consequences = [] } = item;
  // A flaw has no run of its own, but what follows from it may.
  const withRun = withConsequences(item).find((other) => other.finding.run);
  const focus = (): void => void (focusedProblem.value = item);
  const blur = (): void => void (focusedProblem.value = undefined);
  return (
    <li
      id={`problem-${index}`}
      class={`card stack problem ${level === 'violated' ? 'bad' : 'warn'}`}
      tabIndex={-1}
      data-kind={item.kind}
      data-severity={level === 'violated' ? 'error' : level}
      data-check={item.check}
      data-verdict={item.check && finding.verdict}
      onPointerEnter={focus}
      onPointerLeave={blur}
      onFocusIn={focus}
      onFocusOut={blur}
    >
      <div class="row">
        <span class="problem-number">{index + 1}</span>
        <h3 class="grow">{title}</h3>
        {level === 'warning' && <span class="badge">Warning</span>}
      </div>
      <p>
        <Sentence text={finding.message} /> {item.place && <span class="muted">({item.place})</span>}
      </p>
      <div class="row wrap">
        {withRun && (
          <button
            type="button"
            class={level === 'violated' ? 'primary' : ''}
            onClick={() => showRun(withRun.finding, withRun.title)}
          >
            <Icon name="play" /> Show me how
          </button>
        )}
        <TableButton problem={item} />
        {finding.elements.length > 0 && (
          <button type="button" class={withRun ? 'quiet' : ''} onClick={() => zoomTo(finding.elements)}>
            Show where
          </button>
        )}
        {item.disagreeing && <TieButton choices={item.disagreeing} />}
        {!!item.change?.unchanged.length && <HoldButton change={item.change} />}
      </div>
      {children}
      {consequences.length > 0 && (
        <div class="consequences">
          <h4>What follows from it</h4>
          <ul class="list">
            {consequences.map((consequence) => (
              <Consequence item={consequence} cause={finding.message} />
            ))}
          </ul>
        </div>
      )}
    </li>
  );
}
