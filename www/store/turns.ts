/** Changes of the open model wait for each other, so that each builds on the last and none is cut short. */

/** Each hands in what the user is still typing, as one more change. */
export const finishers = new Set<() => void>();

let queue: Promise<unknown> = Promise.resolve();
let waiting = 0;

export function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
  waiting++;
  const done = queue.then(work);
  queue = done.catch(() => undefined).then(() => waiting--);
  return done;
}

/** Resolves once every change so far, typed ones too, is in the model or has failed. */
export async function settled(): Promise<void> {
  for (const finish of finishers) finish();
  while (waiting) await queue;
}

addEventListener('beforeunload', (event) => {
  if (waiting) event.preventDefault();
});
