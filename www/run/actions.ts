/** What the user does to the run. */

import { batch, signal } from '@preact/signals';
import type { Action, Decision, Halt, MoveView, ShownOutcome, StepView } from '../../pkg/faultline';
import { clamp } from '../base/numbers';
import { count } from '../base/text';
import { mainDiagram, reveal } from '../diagram/main';
import { panel } from '../panels/state';
import { notify } from '../store/alerts';
import { model } from '../store/model';
import { selected } from '../store/view';
import { breakConditions, given, withText } from './given';
import { type Line, lineThrough, type Moment } from './history';
import {
  breakpoints,
  changeRun,
  lastOrigin,
  lastStep,
  moveTo,
  origin,
  type Run,
  run,
  runSoFar,
  stepper,
} from './state';

/** How far one command runs, so that an endless loop stops. */
const MOST_STEPS = 10_000;

export const isPlaying = signal(false);
export const seed = signal(1);

/** Follows the tokens that the last step moved, or at the start the first move. */
async function keepInView(): Promise<void> {
  const current = run.peek();
  const step = current && lastStep(current);
  const id = step ? (step.flows[0] ?? step.element) : current?.view.moves[0]?.element;
  if (id !== undefined) await mainDiagram.peek()?.follow([id]);
}

async function goTo(line: Line, position: number): Promise<void> {
  await moveTo(line, position);
  await keepInView();
}

/** Stepping into a call turns to the diagram of its process. */
async function takeMove(current: Run, move: MoveView): Promise<void> {
  await act(current, { take: move.code });
  const diagram = mainDiagram.peek();
  const inside = move.entersCall && diagram?.inside(move.element);
  if (inside) await diagram?.show(inside);
}

async function act(current: Run, action: Action): Promise<Halt | undefined> {
  const stops = [...breakpoints.peek()];
  const { steps, view, halt } = await (model.peek()?.hasValues
    ? stepper.call('actWithValues', ...runSoFar(current), action, stops, given.peek())
    : stepper.call('act', ...runSoFar(current), action, stops));
  const line = current.line.extend(current.position, steps);
  const breakpoint = typeof halt === 'object' ? halt.breakpoint : undefined;
  batch(() => {
    run.value = {
      line,
      position: current.position + steps.length,
      view,
      isFresh: steps.length > 0,
      isPaused: !!breakpoint,
    };
    if (breakpoint) {
      isPlaying.value = false;
      notify(`Paused at the breakpoint on ${model.peek()?.elements.get(breakpoint)?.phrase}.`);
    }
  });
  if (breakpoint) reveal([breakpoint]);
  else if (steps.length) await keepInView();
  return halt;
}

/** No step leads to a start event, so a breakpoint there is looked for before the first. Going on again passes it. */
export async function pausesAtStart(current: Run): Promise<boolean> {
  if (current.position > 0 || current.isPaused || !breakpoints.peek().size) return false;
  return !!(await act(current, 'begin'));
}

/** The source text stays open, since it follows the run. */
function showChoice(): void {
  if (panel.peek() !== 'source') panel.value = 'run';
}

/** The states of elements show only beside the Run panel. The Rules panel is left open, to step under its colors. */
export function leaveProblems(): void {
  if (panel.peek() === 'problems') panel.value = 'run';
}

export function take(move: MoveView): void {
  const offered = run.peek();
  void changeRun(async (current) => {
    // A second click on a move that is already taken does nothing.
    if (current === offered) await takeMove(current, move);
  });
}

/** Takes the move with this place in the list, once earlier commands are done. */
export function takeNumber(index: number): void {
  void changeRun(async (current) => {
    const move = current.view.moves[index];
    if (move?.isComplete) await takeMove(current, move);
    else if (move) selected.value = move.anchor;
  });
}

/** Enables or disables a flow. */
export function decide(decision: Decision): void {
  void changeRun(async (current) => {
    await act(current, { decide: decision });
  });
}

/** Values that were given since the timeline was taken lead off it. A run that is shown stays as it is. */
export function nextOnTimeline({ line, position, view }: Run): StepView | undefined {
  const next = line.moments[position + 1]?.step;
  const move = view.moves.find(({ code }) => code[0] === next?.code[0]);
  const isSteered = move?.isRuledOut || (move?.isDecided && !move.isChoice && String(move.code) !== String(next?.code));
  return isSteered && !origin.peek() ? undefined : next;
}

/** Takes the next step of the timeline, or else one that needs no decision. Tells why if there is none. */
export async function advance(current: Run): Promise<Halt | undefined> {
  const { line, position, view } = current;
  if (position === line.length && line.loopStart !== undefined && line.loopStart < position) {
    return advance({ ...current, position: line.loopStart });
  }
  const next = view.decisions.length ? undefined : nextOnTimeline(current);
  return act(current, next ? { take: next.code } : { run: { seed: undefined, limit: 1 } });
}

/** A choice with one option, such as a timer, is taken when the user asks for a step. */
export function stepForward(): void {
  void changeRun(async (current) => {
    if ((await advance(current)) !== 'choice') return;
    const [only, other] = current.view.moves.filter((move) => !move.isRuledOut);
    if (only && !other && !only.branches.length) await act(current, { take: only.code });
    else showChoice();
  });
}

/** With a seed, it makes the choices at random. Without, it stops at the next one. */
function runOn({ seed }: { seed?: number }): void {
  void changeRun(async (current) => {
    if (await pausesAtStart(current)) return;
    const halt = await act(current, { run: { seed, limit: MOST_STEPS } });
    if (halt === 'limit') notify(`Paused after ${count(MOST_STEPS, 'step')}. The run may be in a loop.`);
    if (halt === 'choice') showChoice();
  });
}

export const runToChoice = (): void => runOn({});

/** A run that is over starts again. The seed then moves on, so that the next run is another. */
export function runAtRandom(): void {
  void changeRun(async ({ line, view }) => {
    if (view.end) await goTo(line, 0);
  });
  const used = seed.peek();
  runOn({ seed: used });
  seed.value = used + 1;
  notify(`Random run with seed ${used}.`);
}

/** The seek that waits for its turn. */
let waitingSeek: { position: number } | undefined;

/** While the user scrubs, only the latest position is worked out. */
export function seek(position: number): void {
  if (waitingSeek) {
    waitingSeek.position = position;
    return;
  }
  const request = (waitingSeek = { position });
  const stopWaiting = (): void => {
    if (waitingSeek === request) waitingSeek = undefined;
  };
  // It also stops waiting if a new model has made it lapse.
  void changeRun(({ line }) => {
    stopWaiting();
    return goTo(line, clamp(request.position, 0, line.length));
  }).then(stopWaiting);
}

/** Takes back the decisions since the last step if there are any, and else that step. */
export function stepBack(): void {
  isPlaying.value = false;
  void changeRun(({ line, position, view }) =>
    goTo(line, view.decisions.length ? position : Math.max(0, position - 1)),
  );
}

export function reset(): void {
  isPlaying.value = false;
  void changeRun(({ line }) => goTo(line.cut(0), 0));
}

export function switchBranch(moment: Moment): void {
  void changeRun(() => goTo(lineThrough(moment), moment.depth));
}

/** Takes steps that a search found after the first `from`, if the user has not moved on meanwhile. */
export function followSteps(asked: Run, from: number, steps: StepView[]): Promise<void> {
  return changeRun(async ({ line }) => {
    if (line === asked.line) await goTo(line.extend(from, steps), from + steps.length);
  });
}

interface Showing {
  /** By default the tokens are put where the run ends. */
  position?: number | undefined;
  isExcerpt?: boolean;
}

/** Loads a counterexample or a scenario. */
export function showRun({ run: found, message, elements }: ShownOutcome, title: string, showing: Showing = {}): void {
  if (!found) return;
  const { position, isExcerpt = false } = showing;
  isPlaying.value = false;
  void changeRun(async (current) => {
    const line = current.line.extend(0, found.steps, found.loopStart).cut(found.steps.length);
    await goTo(line, position ?? line.length);
    batch(() => {
      lastOrigin.value = { title, message, elements, line, home: panel.peek(), isExcerpt };
      panel.value = 'run';
      selected.value = undefined;
    });
    if (position === undefined) reveal(elements);
  });
}

export function toggleBreakpoint(element: string): void {
  const changed = new Set(breakpoints.peek());
  if (!changed.delete(element)) changed.add(element);
  breakpoints.value = changed;
  if (!changed.has(element)) breakConditions.value = withText(breakConditions.peek(), element, '');
}
