import type { JSX } from 'preact';
import type { Brief } from '../../pkg/faultline';
import { complain } from '../store/alerts';
import { openDetour } from '../store/detour';
import { createLane } from '../store/lane';
import { baseName, fileFromText, model } from '../store/model';
import { panel } from '../store/view';
import { Icon } from '../ui/Icon';
import { terms } from './state';

const lane = createLane();

/** Opens a diagram that was made from this one, on the same terms. */
export function openCopy(name: string, xml: string): Promise<boolean> {
  const { files = [], options = {}, kind = '' } = model.peek() ?? {};
  const called = kind === 'bpmn' ? files.slice(1) : [];
  return openDetour({ files: [fileFromText(`${name}.bpmn`, xml), ...called], options }, { terms: terms.peek() });
}

/** In the stepper the user acts for black boxes only, so a partner that is drawn has to become one first. */
export function Play({ brief }: { brief: Brief }): JSX.Element {
  const play = async (): Promise<void> => {
    const isAlone = !brief.pool || (await lane.call('servingPools')).length < 2;
    if (isAlone || (await openCopy(`${baseName()}-alone`, await lane.call('withBlackBoxes', brief))))
      panel.value = 'run';
  };
  return (
    <button
      type="button"
      title="Step through it and see which messages are safe. Other pools are shown as black boxes, in a copy."
      onClick={() => void play().catch(complain)}
    >
      <Icon name="play" /> Play the partner
    </button>
  );
}
