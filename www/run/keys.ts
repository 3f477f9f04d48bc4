import type { ElementSummary } from '../../pkg/faultline';
import { pickElement, type PickRequest } from '../diagram/pick';
import { canHappen, isFlow } from '../store/elements';
import { model } from '../store/model';
import { selected } from '../store/view';
import type { Shortcut } from '../ui/keys';
import {
  decide,
  reset,
  runAtRandom,
  runToChoice,
  seek,
  stepBack,
  stepForward,
  take,
  takeNumber,
  toggleBreakpoint,
} from './actions';
import { toggleChart } from './chartAside';
import { changeSpeed, togglePlay } from './play';
import { ask } from './questions';
import { run } from './state';

/** Acts on the element whose card is open, or else asks for one. */
function onElement(prompt: string, accepts: PickRequest['accepts'], act: (id: string) => void): () => void {
  return () => {
    const chosen = model.value?.elements.get(selected.value ?? '');
    if (chosen && accepts(chosen)) return act(chosen.id);
    void pickElement(prompt, accepts).then((element) => element && act(element.id));
  };
}

const isDecidable = (element: ElementSummary): boolean => isFlow(element) || element.kind === 'call';

const isCall = (id: string): boolean => model.value?.elements.get(id)?.kind === 'call';

function enable(id: string): void {
  if (!isCall(id)) return decide({ element: id, enable: true });
  const entry = run.value?.view.moves.find((move) => move.entersCall && move.element === id);
  if (entry) take(entry);
  else ask('why', id);
}

function disable(id: string): void {
  if (isCall(id)) ask('stepOver', id);
  else decide({ element: id, enable: false });
}

export const RUN_SHORTCUTS: Shortcut[] = [
  { keys: ['ArrowRight'], shown: '→', does: 'Step', run: stepForward },
  { keys: ['ArrowLeft'], shown: '←', does: 'Go back a step', run: stepBack },
  { keys: [...'123456789'], shown: '1 … 9', does: 'Take that move', run: ({ key }) => takeNumber(Number(key) - 1) },
  { keys: ['n'], shown: 'N', does: 'Run to the next choice', run: runToChoice },
  { keys: [' ', 'p'], shown: 'Space, P', does: 'Play or pause', run: togglePlay },
  {
    keys: ['[', ']'],
    shown: '[ ]',
    does: 'Play slower or faster',
    run: ({ key }) => changeSpeed(key === '[' ? -1 : 1),
  },
  { keys: ['x'], shown: 'X', does: 'Run at random', run: runAtRandom },
  {
    keys: ['Home', 'End'],
    shown: 'Home, End',
    does: 'Go to the first or last step',
    run: ({ key }) => seek(key === 'End' ? Infinity : 0),
  },
  { keys: ['r'], shown: 'R', does: 'Reset', run: reset },
  {
    keys: ['e'],
    shown: 'E',
    does: 'Enable a flow, or step into a call',
    run: onElement('Enable', isDecidable, enable),
  },
  {
    keys: ['d'],
    shown: 'D',
    does: 'Disable a flow, or step over a call',
    run: onElement('Disable', isDecidable, disable),
  },
  {
    keys: ['w'],
    shown: 'W',
    does: 'Why is this waiting?',
    run: onElement('Why is this waiting?', canHappen, (id) => ask('why', id)),
  },
  { keys: ['t'], shown: 'T', does: 'Take me here', run: onElement('Take me to', canHappen, (id) => ask('goTo', id)) },
  {
    keys: ['b'],
    shown: 'B',
    does: 'Set or remove a breakpoint',
    run: onElement('Break on', canHappen, toggleBreakpoint),
  },
  { keys: ['m'], shown: 'M', does: 'Show the sequence chart', run: toggleChart },
];
