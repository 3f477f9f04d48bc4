import { editor } from '../edit/state';
import { panel } from '../panels/state';
import { keepSignal } from '../store/parts';
import { isPlaying } from './actions';
import { startAdvice } from './advice';
import { startCarryingOver } from './carryOver';
import { startPlayer } from './play';
import { startQuestions } from './questions';
import { BREAKPOINTS } from './saved';
import { breakpoints, origin } from './state';

/** Whoever has seen a fault and starts to mend it wants to see its verdict change. */
function leaveRunForEditor(): void {
  if (!editor.peek()) return;
  isPlaying.value = false;
  if (panel.peek() === 'run') panel.value = origin.peek()?.home ?? 'run';
}

export function startRun(): void {
  keepSignal('breakpoints', breakpoints, { shape: BREAKPOINTS, toSaved: (ids) => [...ids] });
  startCarryingOver();
  editor.subscribe(leaveRunForEditor);
  startAdvice();
  startPlayer();
  startQuestions();
}
