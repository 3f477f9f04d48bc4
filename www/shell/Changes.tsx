/** Undo, redo and download, in the header from the first change on. */

import type { JSX } from 'preact';
import { isUnsaved } from '../store/drafts';
import { redo, undo, undoHistory } from '../store/edits';
import { model } from '../store/model';
import { downloadDiagram, mayNeedOptions } from '../store/saving';
import { Icon, IconButton } from '../ui/Icon';
import { type Shortcut, useShortcuts } from '../ui/keys';

function save(): void {
  // A field hands in what was typed when it loses the focus.
  const field = document.activeElement;
  if (field instanceof HTMLInputElement) {
    field.blur();
    field.focus();
  }
  void downloadDiagram();
}

const SHORTCUTS: Shortcut[] = [
  { keys: ['Ctrl+z'], shown: 'Ctrl + Z', does: 'Undo a change of the diagram', run: undo },
  { keys: ['Ctrl+y', 'Ctrl+Shift+z'], shown: 'Ctrl + Y', does: 'Redo it', run: redo },
  { keys: ['Ctrl+s'], shown: 'Ctrl + S', does: 'Download the diagram', run: save, isAlwaysOn: true },
];

export function Changes(): JSX.Element | null {
  useShortcuts(SHORTCUTS);
  const { past, future } = undoHistory.value;
  const hasOptionsToSave = !!model.value && mayNeedOptions(model.value);
  if (!past.length && !future.length && !isUnsaved.value && !hasOptionsToSave) return null;
  return (
    <div class="changes row">
      <IconButton icon="undo" label="Undo the last change" shortcut="Ctrl+Z" disabled={!past.length} onClick={undo} />
      <IconButton icon="redo" label="Redo" shortcut="Ctrl+Y" disabled={!future.length} onClick={redo} />
      <button
        type="button"
        class={`small ${isUnsaved.value ? 'primary' : ''}`}
        title="Download the diagram with your changes, rules, variables and settings (Ctrl+S)"
        data-unsaved={isUnsaved.value}
        onClick={save}
      >
        <Icon name="download" /> Save
      </button>
    </div>
  );
}
