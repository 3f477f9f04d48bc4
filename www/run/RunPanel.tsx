import type { ComponentChildren, JSX } from 'preact';
import type { Status } from '../../pkg/faultline';
import { panel } from '../panels/state';
import { explain } from '../store/alerts';
import { aside, useReopening } from '../store/aside';
import { nameOf } from '../store/names';
import { Icon, IconButton } from '../ui/Icon';
import { Busy } from '../ui/JobStatus';
import { lazy } from '../ui/lazy';
import { NumberField } from '../ui/NumberField';
import { Sentence } from '../ui/Sentence';
import { decide, seed, toggleBreakpoint } from './actions';
import { adviceStatus, adviser, cancelAdvice, resumeAdvice } from './advice';
import { CHART, toggleChart } from './chartAside';
import { breakConditions, textFor } from './given';
import { StatusBadge, STATUSES } from './Inspection';
import { MoveList } from './MoveList';
import './panel.css';
import { breakpoints, isAtEndOfExcerpt, lastOrigin, origin, type Run, run } from './state';
import { Steps } from './Steps';

const Variables = lazy(async () => (await import('./values/Variables')).Variables);

function AdviceStatus(): JSX.Element | null {
  const status = adviceStatus.value;
  if (status instanceof Error) return <p class="hint">The moves have no colors. {explain(status)}</p>;
  if (status === 'cancelled') {
    return (
      <button type="button" class="small" onClick={resumeAdvice}>
        Work out where the moves lead
      </button>
    );
  }
  const isSlow = status === 'searching' && adviser.progress.value;
  return isSlow ? <Busy doing="Looking ahead" job={{ progress: adviser.progress, cancel: cancelAdvice }} /> : null;
}

function Next({ run }: { run: Run }): JSX.Element {
  const { moves, decisions, end } = run.view;
  const branches = new Set(moves.flatMap((move) => move.branches.map(({ flow }) => flow)));
  return (
    <section class="stack">
      <h3>Next move</h3>
      {end ? <p class="muted">No move is possible.</p> : <MoveList run={run} />}
      {moves.length > 0 && moves.every((move) => move.isRuledOut) && (
        <p class="callout warn" role="status">
          Your values take no path from here. Change them, or take a move anyway.
        </p>
      )}
      {decisions
        .filter(({ element }) => !branches.has(element))
        .map(({ element }) => (
          <div class="row">
            <span class="grow hint">Disabled: {nameOf(element)}</span>
            <button type="button" class="small" onClick={() => decide({ element, enable: true })}>
              Enable
            </button>
          </div>
        ))}
      {!run.position && !end && (
        <p class="hint">Click a move here or on the diagram. Click any other element to ask about it.</p>
      )}
      <AdviceStatus />
    </section>
  );
}

function BeyondExcerpt(): JSX.Element {
  return (
    <section class="stack">
      <p class="hint">
        That is this diagram's part of the run. Alone, it could get any message from outside, so what it does from here
        says nothing about the services together.
      </p>
      <div>
        <button type="button" class="small" onClick={() => (lastOrigin.value = undefined)}>
          Go on without the others
        </button>
      </div>
    </section>
  );
}

function CurrentRun({ advice }: { advice: ComponentChildren }): JSX.Element | null {
  // Hidden, it would only slow the steps down.
  const current = panel.value === 'run' ? run.value : undefined;
  if (!current) return null;
  const source = origin.value;
  return (
    <>
      {source && (
        <div class="callout origin">
          <h3>{source.title}</h3>
          <Sentence text={source.message} />
        </div>
      )}
      {isAtEndOfExcerpt.value ? <BeyondExcerpt /> : <Next run={current} />}
      {!source?.isExcerpt && advice}
      {current.view.values && <Variables variables={current.view.values.variables} />}
      <section class="stack">
        <div class="row">
          <h3 class="grow">Steps</h3>
          <button
            type="button"
            class="small"
            title="Sequence chart (M)"
            aria-pressed={aside.value === CHART}
            onClick={toggleChart}
          >
            <Icon name="chart" /> Sequence chart
          </button>
        </div>
        <Steps run={current} />
      </section>
    </>
  );
}

/** The core takes 32 bits without a sign. */
const LARGEST_SEED = 2 ** 32 - 1;
const asSeed = (entered: number): number => entered >>> 0;

function Extras(): JSX.Element {
  return (
    <details>
      <summary>Colors, breakpoints and seed</summary>
      <div class="stack">
        <ul class="list">
          {(Object.keys(STATUSES) as Status[]).map((status) => (
            <li>
              <StatusBadge status={status} />
            </li>
          ))}
        </ul>
        {Array.from(breakpoints.value, (id) => (
          <div class="row">
            <span class="breakpoint" />
            <span class="grow clip">
              {nameOf(id)}{' '}
              {textFor(breakConditions.value, id) && <span class="hint">if {textFor(breakConditions.value, id)}</span>}
            </span>
            <IconButton
              icon="trash"
              label={`Remove the breakpoint on ${nameOf(id)}`}
              onClick={() => toggleBreakpoint(id)}
            />
          </div>
        ))}
        <label class="row">
          <span class="grow">Seed of the next random run</span>
          <NumberField
            min={0}
            max={LARGEST_SEED}
            value={seed.value}
            correct={asSeed}
            onChange={(chosen = 0) => (seed.value = chosen)}
          />
        </label>
      </div>
    </details>
  );
}

interface RunPanelProps {
  /** Goes under the moves. */
  advice: ComponentChildren;
  /** Go under the steps. */
  children: ComponentChildren;
}

export function RunPanel({ advice, children }: RunPanelProps): JSX.Element {
  useReopening(CHART.name, toggleChart);
  return (
    <>
      <CurrentRun advice={advice} />
      {children}
      <Extras />
    </>
  );
}
