import type { JSX } from 'preact';
import { model } from '../store/model';
import { Icon } from '../ui/Icon';
import { closeEditor, editor, openEditor } from './state';

/** bpmn-js models processes and collaborations only. */
export function EditButton(): JSX.Element | null {
  if (model.value?.kind !== 'bpmn') return null;
  return editor.value ? (
    <button type="button" class="primary" onClick={closeEditor}>
      <Icon name="check" /> Done
    </button>
  ) : (
    <button type="button" class="quiet" title="Edit the diagram" onClick={() => void openEditor()}>
      <Icon name="edit" /> Edit
    </button>
  );
}
