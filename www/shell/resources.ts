/** Decisions and forms that are opened after the process which needs them, or before it. */

import { createLane } from '../store/lane';
import { notify } from '../store/alerts';
import { keepDraft } from '../store/drafts';
import { revise, withModel } from '../store/model';
import { type ModelFile, namesAndContents } from '../worker/protocol';

const asker = createLane();

/** Adds the files to the open process if that refers to one of them, and tells whether it did. */
export async function addResources(added: readonly ModelFile[]): Promise<boolean> {
  const isAdded = await withModel(async (current) => {
    if (current.kind !== 'bpmn' || !(await asker.callAndEnd('refersTo', ...namesAndContents(added)))) return false;
    const [main, ...others] = current.files;
    const kept = others.filter(({ name }) => added.every((file) => file.name !== name));
    // Of two files that have one decision, the first counts.
    if (main && (await revise(current, { files: [main, ...added, ...kept] }))) {
      keepDraft();
      notify(`${main.name} is now checked with ${added.map(({ name }) => name).join(', ')}.`);
    }
    return true;
  });
  return isAdded ?? false;
}
