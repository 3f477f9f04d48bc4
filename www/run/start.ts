import { onChange } from '../base/signals';
import { editor } from '../edit/state';
import { panel } from '../panels/state';
import { keepSignal } from '../store/parts';
import { isPlaying } from './actions';
import { startAdvice } from './advice';
import { startCarryingOver } from './carryOver';
import { breakConditions, givenValues } from './given';
import { startPlayer } from './play';
import { startQuestions } from './questions';
import { BREAKPOINTS, TEXTS } from './saved';
import { breakpoints, changeRun, origin, run, runSoFar, viewAfter } from './state';

/** Whoever has seen a fault and starts to mend it wants to see its verdict change. */
function leaveRunForEditor(): void {
  if (!editor.peek()) return;
  isPlaying.value = false;
  if (panel.peek() === 'run') panel.value = origin.peek()?.home ?? 'run';
}

function followValues(): void {
  void changeRun(async (current) => {
    run.value = { ...current, view: await viewAfter(...runSoFar(current)), isFresh: false };
  });
}

export function startRun(): void {
  keepSignal('breakpoints', breakpoints, { shape: BREAKPOINTS, toSaved: (ids) => [...ids] });
  // A pasted payload may be a customer's, so it stays out of links.
  keepSignal('values', givenValues, { shape: TEXTS, isPrivate: true });
  keepSignal('breakConditions', breakConditions, { shape: TEXTS });
  onChange([givenValues], followValues);
  startCarryingOver();
  editor.subscribe(leaveRunForEditor);
  startAdvice();
  startPlayer();
  startQuestions();
}
