/** The bar below the diagram: how the run stands, its controls, and a slider over its steps. */

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Ending } from '../../pkg/faultline';
import { reveal } from '../diagram/main';
import { Icon, IconButton } from '../ui/Icon';
import { type Shortcut, useShortcuts } from '../ui/keys';
import { Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import { isPlaying, reset, runAtRandom, runToChoice, seek, stepBack, stepForward } from './actions';
import { advice } from './advice';
import type { Line } from './history';
import { RUN_SHORTCUTS } from './keys';
import { speed, SPEEDS, togglePlay } from './play';
import { isAtChoice, isAtEndOfExcerpt, lastStep, reachedOrigin, type Run, run } from './state';
import './timeline.css';

const MOST_FORKS = 100;

/** The *doom* of a run is the step after which it can no longer end well. */
function jumpToDoom(): void {
  const step = advice.value?.doom?.step;
  const line = run.value?.line;
  if (!step) return;
  seek(step - 1);
  reveal([line?.moments[step]?.step?.element ?? '']);
}

const SHORTCUTS: Shortcut[] = [
  ...RUN_SHORTCUTS,
  { keys: ['j'], shown: 'J', does: 'Jump back to where it went wrong', run: jumpToDoom },
];

const ENDINGS: Record<Ending, string> = { finished: 'Finished.', stuck: 'Stuck.', doomed: 'Doomed.', running: '' };

/** What to say while nothing has ended or gone wrong. */
function progressOf(current: Run): string {
  const step = lastStep(current);
  if (!step?.text) return 'Press play, or click a move on the diagram, to try the process.';
  const mustChoose = isAtChoice(current) && !current.line.continuesAfter(current.position);
  return mustChoose ? `${step.text}. Now choose a move.` : `${step.text}.`;
}

function RunStatus({ run: current }: { run: Run }): JSX.Element {
  const { end } = current.view;
  const doom = advice.value?.doom;
  const ending = end?.ending ?? (doom?.basis === 'finishing' ? 'doomed' : 'running');
  const isStuck = ending === 'stuck';
  const isBad = isStuck || (!!doom && doom.basis !== 'possibility');
  const message = [end?.message, isStuck ? undefined : doom?.message].filter(Boolean).join(' ');
  const hasBegun = !!lastStep(current)?.text || !!message;
  const verdictOfEnd = end?.elements.length ? 'warning' : 'holds';
  return (
    <div class={`standing row ${isBad ? 'bad' : 'good'}`} role="status" data-ending={ending}>
      {(end || isBad) && <VerdictMark verdict={isBad ? 'violated' : verdictOfEnd} />}
      <p class={hasBegun ? 'grow' : 'grow muted'} title={message}>
        <strong>{ENDINGS[ending]}</strong> <Sentence text={message || progressOf(current)} />
      </p>
      {!!doom?.step && (
        <button type="button" class="small" title={`Go to just before step ${doom.step} (J)`} onClick={jumpToDoom}>
          {doom.basis === 'possibility' ? 'Back to that step' : 'Back to where it went wrong'}
        </button>
      )}
    </div>
  );
}

function EndOfExcerpt(): JSX.Element {
  return (
    <div class="standing row bad" role="status" data-ending="excerpt">
      <VerdictMark verdict="violated" />
      <p class="grow">
        <strong>With the other services:</strong> <Sentence text={reachedOrigin.value?.message ?? ''} />
      </p>
    </div>
  );
}

function Slider({ line, position }: { line: Line; position: number }): JSX.Element {
  const percent = (step: number): string => `${(100 * step) / (line.length || 1)}%`;
  const forks = useMemo(() => line.forks().slice(-MOST_FORKS), [line]);
  const doom = advice.value?.doom?.step;
  return (
    <div class="slider grow">
      <input
        type="range"
        aria-label="Timeline"
        aria-valuetext={`Step ${position} of ${line.length}`}
        min={0}
        max={line.length}
        value={position}
        disabled={!line.length}
        onInput={({ currentTarget }) => seek(currentTarget.valueAsNumber)}
      />
      <div class="ticks">
        {line.loopStart !== undefined && (
          <span class="loop" title="These steps repeat forever" style={{ left: percent(line.loopStart) }} />
        )}
        {line.length > 0 &&
          forks.map(({ depth }) => (
            <span class="tick" title="Another branch starts here" style={{ left: percent(depth) }} />
          ))}
        {!!doom && <span class="tick bad" title="It goes wrong here" style={{ left: percent(doom) }} />}
      </div>
    </div>
  );
}

export function Timeline(): JSX.Element {
  useShortcuts(SHORTCUTS);
  const current = run.value;
  if (!current) return <section class="timeline" />;
  const { line, position, view } = current;
  const isOver = !!view.end || isAtEndOfExcerpt.value;
  return (
    <section class="timeline" aria-label="Run controls" data-position={position} data-length={line.length}>
      {isAtEndOfExcerpt.value ? <EndOfExcerpt /> : <RunStatus run={current} />}
      <div class="row transport">
        <IconButton
          icon="reset"
          label="Reset"
          shortcut="R"
          disabled={!line.length && !view.decisions.length}
          onClick={reset}
        />
        <IconButton
          icon="back"
          label="Back"
          shortcut="←"
          disabled={!position && !view.decisions.length}
          onClick={stepBack}
        />
        <button
          type="button"
          class="primary square"
          aria-label={isPlaying.value ? 'Pause' : 'Play'}
          title="Play or pause (Space)"
          onClick={togglePlay}
        >
          <Icon name={isPlaying.value ? 'pause' : 'play'} />
        </button>
        <IconButton icon="forward" label="Step" shortcut="→" disabled={isOver} onClick={stepForward} />
        <IconButton icon="skip" label="Run to the next choice" shortcut="N" disabled={isOver} onClick={runToChoice} />
        <IconButton icon="dice" label="Run at random" shortcut="X" onClick={runAtRandom} />
        <Slider line={line} position={position} />
        <span class="counter hint">
          Step {position.toLocaleString('en')} of {line.length.toLocaleString('en')}
        </span>
        <select
          aria-label="Speed"
          title="Steps a second ([ and ])"
          value={speed.value}
          onChange={({ currentTarget }) => (speed.value = Number(currentTarget.value))}
        >
          {SPEEDS.map((option) => (
            <option value={option}>{option}/s</option>
          ))}
        </select>
      </div>
    </section>
  );
}
