import type { ComponentChildren, JSX } from 'preact';
import { explain } from '../store/alerts';
import { nameOf } from '../store/model';
import { aside, panel, useReopening } from '../store/view';
import { Icon, IconButton } from '../ui/Icon';
import { Busy } from '../ui/JobStatus';
import { lazy } from '../ui/lazy';
import { Sentence } from '../ui/Sentence';
import { decide, seed, toggleBreakpoint } from './actions';
import { adviceStatus, adviser, cancelAdvice, resumeAdvice } from './advice';
import { STATUSES } from './ElementCard';
import { MoveList } from './MoveList';
import './panel.css';
import { breakpoints, isAtEndOfExcerpt, lastOrigin, origin, type Run, run } from './state';
import { Steps } from './Steps';

const ChartView = lazy(async () => (await import('./ChartView')).ChartView);
const CHART = { name: 'chart', title: 'Sequence chart', content: <ChartView /> };

export function toggleChart(): void {
  aside.value = aside.value === CHART ? undefined : CHART;
}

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
      {decisions
        .filter(({ element }) => !branches.has(element))
        .map(({ element }) => (
          <div class="row">
            <span class="grow hint">Disabled: {nameOf(element)}</span>
            <button type="button" class="small" onClick={() => decide(element, true)}>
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

function Present({ advice }: { advice: ComponentChildren }): JSX.Element | null {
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
      {current.view.variables.length > 0 && (
        <section class="stack">
          <h3>Variables</h3>
          <dl class="variables">
            {current.view.variables.map(({ name, value }) => (
              <div>
                <dt>{name}</dt>
                <dd class="mono">{value ?? 'not set yet'}</dd>
              </div>
            ))}
          </dl>
        </section>
      )}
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

function Extras(): JSX.Element {
  return (
    <details>
      <summary>Colors, breakpoints and seed</summary>
      <div class="stack">
        <ul class="list">
          {Object.values(STATUSES).map(({ name, tone, means }) => (
            <li>
              <span class={`badge ${tone}`}>{name}</span> <span class="hint">{means}</span>
            </li>
          ))}
        </ul>
        {Array.from(breakpoints.value, (id) => (
          <div class="row">
            <span class="breakpoint" />
            <span class="grow clip">{nameOf(id)}</span>
            <IconButton
              icon="trash"
              label={`Remove the breakpoint on ${nameOf(id)}`}
              onClick={() => toggleBreakpoint(id)}
            />
          </div>
        ))}
        <label class="row">
          <span class="grow">Seed of the next random run</span>
          <input
            type="number"
            min="0"
            max="999999999"
            value={seed.value}
            onChange={({ currentTarget }) => (seed.value = currentTarget.valueAsNumber >>> 0)}
          />
        </label>
      </div>
    </details>
  );
}

/** `advice` goes under the moves, and the children under the steps. */
export function RunPanel({
  advice,
  children,
}: {
  advice: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  useReopening(CHART.name, toggleChart);
  return (
    <>
      <Present advice={advice} />
      {children}
      <Extras />
    </>
  );
}
