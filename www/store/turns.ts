/** Changes of the open model wait for each other, so that each builds on the last and none is cut short. */

const finishers = new Set<() => void>();

let queue: Promise<unknown> = Promise.resolve();
let waiting = 0;

/** Does `work` once all earlier work has ended. */
export function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
  waiting++;
  const done = queue.then(work);
  queue = done.catch(() => undefined).then(() => waiting--);
  return done;
}

export const hasPendingChanges = (): boolean => waiting > 0;

/** `finish` hands in what the user is still typing, as one more change. Returns the way to stop. */
export function beforeSettling(finish: () => void): () => void {
  finishers.add(finish);
  return () => finishers.delete(finish);
}

/** Resolves once every change so far, typed ones too, is in the model or has failed. */
export async function settled(): Promise<void> {
  for (const finish of finishers) finish();
  while (hasPendingChanges()) await queue;
}
