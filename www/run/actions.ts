/** What the user does to the run. */

import { batch, signal } from '@preact/signals';
import type { Action, ShownOutcome, Halt, MoveView, StepView } from '../../pkg/faultline';
import { mainDiagram, reveal } from '../diagram/diagram';
import { editor } from '../edit/state';
import { notify } from '../store/alerts';
import { model } from '../store/model';
import { panel, selected } from '../store/view';
import { count } from '../ui/Sentence';
import { type Line, lineThrough, type Moment } from './history';
import { breakpoints, change, here, lastOrigin, moveTo, origin, type Run, run, stepper } from './state';

/** How far one command runs, so that an endless loop stops. */
const MOST_STEPS = 10_000;

export const isPlaying = signal(false);
export const seed = signal(1);

/** Follows the tokens that the last step moved. */
async function keepInView(): Promise<void> {
  const current = run.peek();
  const step = current?.line.moments[current.position]?.step;
  const ids = step
    ? step.flows.length
      ? step.flows
      : [step.element]
    : current?.view.moves.map((move) => move.element);
  await mainDiagram.peek()?.follow(ids?.slice(0, 1) ?? []);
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
  const { steps, view, halt } = await stepper.call('act', ...here(current), action, [...breakpoints.peek()]);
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
  return !current.position && !current.isPaused && breakpoints.peek().size > 0 && !!(await act(current, 'begin'));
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
  // A second click on a move that is already taken does nothing.
  void change(async (current) => void (current === offered && (await takeMove(current, move))));
}

/** Takes the move with this place in the list, once earlier commands are done. */
export function takeNumber(index: number): void {
  void change(async (current) => {
    const move = current.view.moves[index];
    if (move?.isComplete) await takeMove(current, move);
    else if (move) selected.value = move.anchor;
  });
}

export function decide(element: string, enable: boolean): void {
  void change(async (current) => void (await act(current, { decide: { element, enable } })));
}

/** Takes the next step of the timeline, or else one that needs no decision. Tells why if there is none. */
export async function advance(current: Run): Promise<Halt | undefined> {
  const { line, position, view } = current;
  if (position === line.length && line.loopStart !== undefined && line.loopStart < position) {
    return advance({ ...current, position: line.loopStart });
  }
  const next = view.decisions.length ? undefined : line.moments[position + 1]?.step;
  return act(current, next ? { take: next.code } : { run: { seed: undefined, limit: 1 } });
}

/** A choice with one option, such as a timer, is taken when the user asks for a step. */
export function stepForward(): void {
  void change(async (current) => {
    if ((await advance(current)) !== 'choice') return;
    const [only, other] = current.view.moves;
    if (only && !other && !only.branches.length) await act(current, { take: only.code });
    else showChoice();
  });
}

function runOn(seed: number | undefined): void {
  void change(async (current) => {
    if (await pausesAtStart(current)) return;
    const halt = await act(current, { run: { seed, limit: MOST_STEPS } });
    if (halt === 'limit') notify(`Paused after ${count(MOST_STEPS, 'step')}. The run may be in a loop.`);
    if (halt === 'choice') showChoice();
  });
}

export const runToChoice = (): void => runOn(undefined);

/** A run that is over starts again. The seed then moves on, so that the next run is another. */
export function runAtRandom(): void {
  void change(async ({ line, view }) => void (view.end && (await goTo(line, 0))));
  const used = seed.peek();
  runOn(used);
  seed.value = used + 1;
  notify(`Random run with seed ${used}.`);
}

let wanted: number | undefined;

/** While the user scrubs, only the latest position is worked out. */
export function seek(position: number): void {
  const isQueued = wanted !== undefined;
  wanted = position;
  if (isQueued) return;
  let isStarted = false;
  void change(({ line }) => {
    const target = Math.max(0, Math.min(line.length, wanted ?? 0));
    [wanted, isStarted] = [undefined, true];
    return goTo(line, target);
  }).then(() => isStarted || (wanted = undefined));
}

export function stepBack(): void {
  isPlaying.value = false;
  void change(({ line, position, view }) => goTo(line, Math.max(0, position - (view.decisions.length ? 0 : 1))));
}

export function reset(): void {
  isPlaying.value = false;
  void change(({ line }) => goTo(line.cut(0), 0));
}

export function switchBranch(moment: Moment): void {
  void change(() => goTo(lineThrough(moment), moment.depth));
}

/** Takes steps that a search found after the first `from`, if the user has not moved on meanwhile. */
export function follow(asked: Run, from: number, steps: StepView[]): Promise<void> {
  return change(async ({ line }) => {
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
  void change(async (current) => {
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

// Whoever has seen a fault and starts to mend it wants to see its verdict change.
editor.subscribe((kind) => {
  if (!kind) return;
  isPlaying.value = false;
  if (panel.peek() === 'run') panel.value = origin.peek()?.home ?? 'run';
});

export function toggleBreakpoint(element: string): void {
  const changed = new Set(breakpoints.peek());
  if (!changed.delete(element)) changed.add(element);
  breakpoints.value = changed;
}
