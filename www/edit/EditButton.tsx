import type { JSX } from 'preact';
import { model } from '../store/model';
import { Icon } from '../ui/Icon';
import { editor, startEditing, stopEditing } from './state';

/** bpmn-js models processes and collaborations only. */
export function EditButton(): JSX.Element | null {
  if (model.value?.kind !== 'bpmn') return null;
  return editor.value ? (
    <button type="button" class="primary" onClick={stopEditing}>
      <Icon name="check" /> Done
    </button>
  ) : (
    <button type="button" class="quiet" title="Edit the diagram" onClick={() => void startEditing()}>
      <Icon name="edit" /> Edit
    </button>
  );
}
