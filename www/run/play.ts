/** Playing the run at a chosen speed. It waits at a choice, and goes on once the user has made it. */

import { effect, signal } from '@preact/signals';
import { advance, isPlaying, leaveProblems, pausesAtStart } from './actions';
import { change, isAtEndOfExcerpt, moveTo, run } from './state';

/** In steps a second. */
export const SPEEDS = [0.5, 1, 2, 4, 10, 30];
export const speed = signal(2);

export function changeSpeed(by: number): void {
  speed.value = SPEEDS[SPEEDS.indexOf(speed.value) + by] ?? speed.value;
}

export function togglePlay(): void {
  leaveProblems();
  if (!isPlaying.value)
    void change(async ({ line, view }) => void ((view.end || isAtEndOfExcerpt.peek()) && (await moveTo(line, 0))));
  void change(async (current) => void (isPlaying.value = !isPlaying.value && !(await pausesAtStart(current))));
}

effect(() => {
  if (!isPlaying.value) return;
  const [current, pause] = [run.value, 1000 / speed.value];
  const isOver = isAtEndOfExcerpt.value && current?.line.loopStart === undefined;
  if (!current || current.view.end || isOver) return void (isPlaying.value = false);
  const { line, position, view } = current;
  const isAtChoice = view.moves.every((move) => move.isChoice);
  if (isAtChoice && ((position === line.length && line.loopStart === undefined) || view.decisions.length)) return;
  const timer = setTimeout(() => void change(async (now) => void (now === current && (await advance(now)))), pause);
  return () => clearTimeout(timer);
});
