/** Hands the user the open diagram, with all that they have changed. */

import { complain, notify } from './alerts';
import { download } from './download';
import { isUnsaved, keepDraft } from './drafts';
import { edit } from './edits';
import { createLane } from './lane';
import { holdsRules, type Model, model } from './model';
import { settled } from './turns';

const optionWriter = createLane();

/** Whether saving may have to change the options in the file. The core alone knows that, but must be fetched for it. */
export function mayNeedOptions({ options: { network, instances, repeats, unfair }, texts }: Model): boolean {
  const areChosen = network !== 'bag' || !!instances || !!repeats || unfair;
  return holdsRules() && (areChosen || /<(\w+:)?option\s/.test(texts[0] ?? ''));
}

/** So that the file gets the same verdicts when it is opened again. */
async function saveOptions(): Promise<void> {
  const before = model.peek();
  if (!before || !mayNeedOptions(before)) return;
  await edit(() => optionWriter.call('withOptionsSaved'));
  if (model.peek() !== before) notify('Your settings are saved in the file, and apply wherever it is checked.');
}

export async function downloadDiagram(): Promise<void> {
  await settled();
  await saveOptions().catch((error) => complain(error, 'The file is saved without your settings.'));
  const file = model.peek()?.files[0];
  if (!file) return;
  download(file.name, file.bytes.slice(), 'application/xml');
  isUnsaved.value = false;
  keepDraft();
}
