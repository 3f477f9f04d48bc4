/** The run in the stepper. */

import { computed, signal } from '@preact/signals';
import type { Decision, RunView, StepView } from '../../pkg/faultline';
import { closeEditor, editor } from '../edit/state';
import type { PanelName } from '../panels/state';
import { complain } from '../store/alerts';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { given } from './given';
import type { Line } from './history';

/** Never searches, so it answers within a frame. */
export const stepper = createLane();

export interface Run {
  readonly line: Line;
  /** How many steps of the line are taken. */
  readonly position: number;
  readonly view: RunView;
  /** Whether the last step was just taken, so that its tokens travel. */
  readonly isFresh: boolean;
  /** Whether a breakpoint has just stopped the run here. */
  readonly isPaused?: boolean;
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

/** The origin, while the run stands at the end of its line, where it has something to show. */
export const reachedOrigin = computed(() => (run.value?.position === line.value?.length ? origin.value : undefined));

/** The model alone could go on from here, but those moves may not be possible in the run that is shown. */
export const isAtEndOfExcerpt = computed(() => !!reachedOrigin.value?.isExcerpt);

export const breakpoints = signal<ReadonlySet<string>>(new Set());

/** The steps taken and the flows decided since, as most calls take them. */
export function runSoFar({ line, position, view }: Run): [Uint32Array, Decision[]] {
  return [line.run(position), view.decisions];
}

export const lastStep = ({ line, position }: Run): StepView | undefined => line.moments[position]?.step;

/** Whether every possible move needs the user. */
export const isAtChoice = ({ view }: Run): boolean => view.moves.every((move) => move.isChoice);

let queue = Promise.resolve();

/** Work on the run waits for earlier work, so that keys pressed quickly all count. A failure gets an alert. */
export function enqueue(work: () => Promise<void>): Promise<void> {
  queue = queue.then(work).catch(complain);
  return queue;
}

/** Does `work` in its turn, unless the model has changed by then. */
export function changeRun(work: (current: Run) => void | Promise<void>): Promise<void> {
  const opened = model.peek();
  return enqueue(async () => {
    const current = run.peek();
    if (!current || model.peek() !== opened) return;
    const wasEditing = !!editor.peek();
    try {
      await work(current);
    } finally {
      // The editor shows no tokens, so it gives way to a run that the user moves.
      if (wasEditing && model.peek() === opened && run.peek() !== current) closeEditor();
    }
  });
}

export function viewAfter(steps: Uint32Array, decisions: Decision[] = []): Promise<RunView> {
  if (!model.peek()?.hasValues) return stepper.call('view', steps);
  return stepper.call('viewWithValues', steps, decisions, given.peek());
}

export async function moveTo(line: Line, position: number): Promise<void> {
  const view = await viewAfter(line.run(position));
  run.value = { line, position, view, isFresh: false };
}
