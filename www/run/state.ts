/** The run in the stepper. */

import { batch, computed, signal } from '@preact/signals';
import type { Decision, RunView } from '../../pkg/faultline';
import { stopEditing } from '../edit/state';
import { complain } from '../store/alerts';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { contributors, type SavedLine, type SavedRun } from '../store/snapshot';
import { currentDocument, type PanelName } from '../store/view';
import { Line } from './history';

/** Never searches, so it answers within a frame. */
export const stepper = createLane();

export interface Run {
  readonly line: Line;
  /** How many steps of the line are taken. */
  readonly position: number;
  readonly view: RunView;
  /** Whether the last step was just taken, so that its tokens travel. */
  readonly isFresh: boolean;
}

/** Undefined from a change of the model until the run is carried over. */
export const run = signal<Run | undefined>(undefined);

export const line = computed(() => run.value?.line);

/** A check or a scenario that a line came from. */
export interface Origin {
  readonly title: string;
  readonly message: string;
  readonly elements: string[];
  readonly line: Line;
  /** The panel that tells of it. */
  readonly home: PanelName;
  /** The line is the model's part in a run with other services, which decide what else is possible. */
  readonly isExcerpt: boolean;
}

export const lastOrigin = signal<Origin | undefined>(undefined);

/** Undefined once the user has taken another line. */
export const origin = computed(() => (lastOrigin.value?.line === line.value ? lastOrigin.value : undefined));

/** The run stands where its origin has something to show. */
export const fault = computed(() => (run.value?.position === line.value?.length ? origin.value : undefined));

export const breakpoints = signal<ReadonlySet<string>>(new Set());

/** The run so far and the flows decided since, as most calls take them. */
export function here({ line, position, view }: Run): [Uint32Array, Decision[]] {
  return [line.run(position), view.decisions];
}

let queue = Promise.resolve();

/** Changes of the run wait for each other, so that keys pressed quickly all count. */
export function change(work: (current: Run) => Promise<void>): Promise<void> {
  const opened = model.peek();
  queue = queue.then(async () => {
    const current = run.peek();
    if (!current || model.peek() !== opened) return;
    await work(current).catch(complain);
    // The editor shows no tokens, so it gives way to a run that the user moves.
    if (model.peek() === opened && run.peek() !== current) stopEditing();
  });
  return queue;
}

export async function moveTo(line: Line, position: number): Promise<void> {
  const view = await stepper.call('view', line.run(position));
  run.value = { line, position, view, isFresh: false };
}

/** Each is retraced after every edit. */
const MOST_BRANCHES = 50;

const saveLine = (line: Line): SavedLine => ({
  steps: line.steps().map((step) => step.recorded),
  loopStart: line.loopStart,
});

function saveRun(): SavedRun | undefined {
  const current = run.peek();
  if (!current) return carried;
  const { line, position } = current;
  return { ...saveLine(line), position, branches: line.others(MOST_BRANCHES).map(saveLine) };
}

/** Set while a run waits to be shown on a new model. */
let carried: SavedRun | undefined;

/** Starts over with as much of a saved run as the model allows. */
export function restoreRun(saved: SavedRun | undefined): Promise<void> {
  const opened = model.peek();
  carried = saved;
  const restore = async (): Promise<void> => {
    if (!opened || model.peek() !== opened) return;
    const start = new Line();
    const retrace = async (wanted: SavedLine | undefined): Promise<Line> => {
      const { steps } = await stepper.call('retrace', wanted?.steps ?? []);
      return start.extend(0, steps, steps.length === wanted?.steps.length ? wanted.loopStart : undefined);
    };
    const lines = await Promise.all([...(saved?.branches?.slice(0, MOST_BRANCHES) ?? []), saved].map(retrace));
    const line = lines.at(-1) ?? start;
    await moveTo(line, Math.max(0, Math.min(line.length, Math.trunc(saved?.position ?? 0) || 0)));
  };
  return (queue = queue.then(restore).catch(complain));
}

contributors.push(() => ({ run: saveRun() }));

let lastDocument: symbol | undefined;

model.subscribe(() => {
  const isRevision = currentDocument.peek() === lastDocument;
  const saved = isRevision ? saveRun() : undefined;
  lastDocument = currentDocument.peek();
  batch(() => {
    run.value = lastOrigin.value = undefined;
    if (!isRevision) breakpoints.value = new Set();
  });
  void restoreRun(saved);
});
