/** Playing the run at a chosen speed. It waits at a choice, and goes on once the user has made it. */

import { computed, effect, signal } from '@preact/signals';
import { advance, isPlaying, leaveProblems, nextOnTimeline, pausesAtStart } from './actions';
import { changeRun, isAtChoice, isAtEndOfExcerpt, moveTo, type Run, run } from './state';

/** In steps a second. */
export const SPEEDS = [0.5, 1, 2, 4, 10, 30];
export const speed = signal(2);

/** In milliseconds. */
export const stepDuration = computed(() => 1000 / speed.value);

/** Goes this many places up or down the list of speeds. */
export function changeSpeed(by: number): void {
  speed.value = SPEEDS[SPEEDS.indexOf(speed.value) + by] ?? speed.value;
}

/** A run that is over plays again from its start. */
export function togglePlay(): void {
  leaveProblems();
  if (!isPlaying.value) {
    void changeRun(async ({ line, view }) => {
      if (view.end || isAtEndOfExcerpt.peek()) await moveTo(line, 0);
    });
  }
  void changeRun(async (current) => {
    isPlaying.value = !isPlaying.value && !(await pausesAtStart(current));
  });
}

/** Sets the timer of the next step, and returns the way to clear it. */
function scheduleStep(): (() => void) | undefined {
  if (!isPlaying.value) return undefined;
  const current = run.value;
  const isExcerptOver = isAtEndOfExcerpt.value && current?.line.loopStart === undefined;
  if (!current || current.view.end || isExcerptOver) {
    isPlaying.value = false;
    return undefined;
  }
  const isLeft = current.position < current.line.length && !nextOnTimeline(current);
  const followsLine = current.line.continuesAfter(current.position) && !isLeft && !current.view.decisions.length;
  if (isAtChoice(current) && !followsLine) return undefined;
  const step = async (now: Run): Promise<void> => {
    if (now === current) await advance(now);
  };
  const timer = setTimeout(() => void changeRun(step), stepDuration.value);
  return () => clearTimeout(timer);
}

export function startPlayer(): void {
  effect(scheduleStep);
}
