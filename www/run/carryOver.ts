/** Carries the run over to the next model: through an edit, and from what a document was saved with. */

import { batch } from '@preact/signals';
import { clamp } from '../base/numbers';
import { type Model, model } from '../store/model';
import { keepPart } from '../store/parts';
import { Line } from './history';
import { ORIGIN, RUN, type SavedLine, type SavedRun, saveLine } from './saved';
import { enqueue, lastOrigin, moveTo, type Origin, origin, run, stepper } from './state';

/** Each is retraced after every edit. */
const MOST_BRANCHES = 50;

/** The run that the open model was given. */
let carried: SavedRun | undefined;
let carriedOrigin: Omit<Origin, 'line'> | undefined;

/** What the model made of that run. `cutShort` has the lines of which it could take only a part. */
let retraced: { line: Line; position: number; cutShort: SavedLine[] } | undefined;

/** Steps that an edit has made impossible are kept, so that they are back when it is undone. */
function saveRun(): SavedRun | undefined {
  const current = run.peek();
  if (!current || !retraced) return carried;
  const { line, position } = current;
  if (carried && line === retraced.line) return position === retraced.position ? carried : { ...carried, position };
  const branches = [...retraced.cutShort, ...line.others(MOST_BRANCHES).map(saveLine)].slice(-MOST_BRANCHES);
  return { ...saveLine(line), position, branches };
}

/** Starts over with as much of a saved run as the model allows. */
async function restoreRun(saved: SavedRun | undefined): Promise<void> {
  const start = new Line();
  const cutShort: SavedLine[] = [];
  const retrace = async ({ steps: wanted, loopStart }: SavedLine): Promise<Line> => {
    const { steps } = await stepper.call('retrace', wanted);
    if (steps.length === wanted.length) return start.extend(0, steps, loopStart);
    cutShort.push({ steps: wanted, loopStart });
    return start.extend(0, steps);
  };
  const branches = saved?.branches?.slice(0, MOST_BRANCHES) ?? [];
  // The line that was shown comes last, and so is the newest.
  const lines = await Promise.all([...branches, saved ?? { steps: [] }].map(retrace));
  const line = lines.at(-1) ?? start;
  const position = clamp(Math.trunc(saved?.position ?? 0), 0, line.length);
  retraced = { line, position, cutShort };
  await moveTo(line, position);
  lastOrigin.value = carriedOrigin && { ...carriedOrigin, line };
  carriedOrigin = undefined;
}

let lastDocument: symbol | undefined;

function carryOver(opened: Model | undefined): void {
  const isRevision = opened?.document === lastDocument;
  lastDocument = opened?.document;
  if (isRevision) {
    carried = saveRun();
    // What a check found is about the version that it checked.
    carriedOrigin = undefined;
  }
  retraced = undefined;
  batch(() => {
    run.value = undefined;
    lastOrigin.value = undefined;
  });
  const saved = carried;
  void enqueue(async () => {
    if (opened && opened.kind !== 'decisions' && model.peek() === opened) await restoreRun(saved);
  });
}

export function startCarryingOver(): void {
  keepPart('run', { shape: RUN, save: saveRun, restore: (saved) => (carried = saved) });
  keepPart('origin', {
    shape: ORIGIN,
    save: () => (origin.peek() ? { ...origin.peek(), line: undefined } : carriedOrigin),
    restore: (saved) => (carriedOrigin = saved),
  });
  model.subscribe(carryOver);
}
