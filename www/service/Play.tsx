import type { JSX } from 'preact';
import type { Brief } from '../../pkg/faultline';
import { panel } from '../panels/state';
import { complain } from '../store/alerts';
import { openDetour } from '../store/detour';
import { fileFromText } from '../store/files';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { baseName } from '../store/names';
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
    if (!isAlone) {
      const alone = await lane.call('withBlackBoxes', brief);
      if (!(await openCopy(`${baseName()}-alone`, alone))) return;
    }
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
