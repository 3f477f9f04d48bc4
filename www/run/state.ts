/** The run in the stepper. */

import { batch, computed, signal } from '@preact/signals';
import { array, pipe, string, transform } from 'valibot';
import type { Decision, RunView } from '../../pkg/faultline';
import { editor, stopEditing } from '../edit/state';
import { complain } from '../store/alerts';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { keepPart, kept } from '../store/parts';
import { currentDocument, type PanelName } from '../store/view';
import { Line } from './history';
import { ORIGIN, RUN, type SavedLine, type SavedRun, saveLine } from './saved';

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

/** The run stands where its origin has something to show. */
export const fault = computed(() => (run.value?.position === line.value?.length ? origin.value : undefined));

/** The model alone could go on from here, but those moves may not be possible in the run that is shown. */
export const isAtEndOfExcerpt = computed(() => !!fault.value?.isExcerpt);

export const breakpoints = kept<ReadonlySet<string>>(
  'breakpoints',
  pipe(
    array(string()),
    transform((ids) => new Set(ids)),
  ),
  new Set(),
  (ids) => [...ids],
);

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
    const wasEditing = !!editor.peek();
    await work(current).catch(complain);
    // The editor shows no tokens, so it gives way to a run that the user moves.
    if (wasEditing && model.peek() === opened && run.peek() !== current) stopEditing();
  });
  return queue;
}

export async function moveTo(line: Line, position: number): Promise<void> {
  const view = await stepper.call('view', line.run(position));
  run.value = { line, position, view, isFresh: false };
}

/** Each is retraced after every edit. */
const MOST_BRANCHES = 50;

/** The run that the model was given, and what it made of it. */
let carried: SavedRun | undefined;
let carriedOrigin: Omit<Origin, 'line'> | undefined;
let retraced: { line: Line; position: number; cutShort: SavedLine[] } | undefined;

/** Steps that an edit has made impossible are kept, so that they are back when it is undone. */
function saveRun(): SavedRun | undefined {
  const current = run.peek();
  if (!current || !retraced) return carried;
  const { line, position } = current;
  const branches = [...retraced.cutShort, ...line.others(MOST_BRANCHES).map(saveLine)].slice(-MOST_BRANCHES);
  if (!carried || line !== retraced.line) return { ...saveLine(line), position, branches };
  return position === retraced.position ? carried : { ...carried, position };
}

/** Starts over with as much of a saved run as the model allows. */
function restoreRun(saved: SavedRun | undefined): Promise<void> {
  const opened = model.peek();
  [carried, retraced] = [saved, undefined];
  const restore = async (): Promise<void> => {
    if (!opened || model.peek() !== opened) return;
    const [start, cutShort] = [new Line(), [] as SavedLine[]];
    const retrace = async (wanted: SavedLine | undefined): Promise<Line> => {
      const { steps } = await stepper.call('retrace', wanted?.steps ?? []);
      if (wanted && steps.length < wanted.steps.length)
        cutShort.push({ steps: wanted.steps, loopStart: wanted.loopStart });
      return start.extend(0, steps, steps.length === wanted?.steps.length ? wanted.loopStart : undefined);
    };
    const lines = await Promise.all([...(saved?.branches?.slice(0, MOST_BRANCHES) ?? []), saved].map(retrace));
    const line = lines.at(-1) ?? start;
    const position = Math.max(0, Math.min(line.length, Math.trunc(saved?.position ?? 0)));
    retraced = { line, position, cutShort };
    await moveTo(line, position);
    lastOrigin.value = carriedOrigin && { ...carriedOrigin, line };
    carriedOrigin = undefined;
  };
  return (queue = queue.then(restore).catch(complain));
}

keepPart('run', { shape: RUN, save: saveRun, restore: (saved) => (carried = saved) });

keepPart('origin', {
  shape: ORIGIN,
  save: () => (origin.peek() ? { ...origin.peek(), line: undefined } : carriedOrigin),
  restore: (saved) => (carriedOrigin = saved),
});

let lastDocument: symbol | undefined;

model.subscribe(() => {
  const isRevision = currentDocument.peek() === lastDocument;
  const saved = isRevision ? saveRun() : carried;
  lastDocument = currentDocument.peek();
  batch(() => (run.value = lastOrigin.value = undefined));
  if (isRevision) carriedOrigin = undefined;
  void restoreRun(saved);
});
