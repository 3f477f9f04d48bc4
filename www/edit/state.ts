import { signal } from '@preact/signals';
import { boolean } from 'valibot';
import { complain } from '../store/alerts';
import { fileFromText, model, open } from '../store/model';
import { keepPart } from '../store/parts';
import { settled } from '../store/turns';
import { currentDocument } from '../store/view';
import type { DiagramKind } from '../diagram/diagram';

/** The modeler, while it stands in for the viewer. */
export const editor = signal<DiagramKind | undefined>(undefined);

/** The document came with the modeler open, whose code is on its way. */
let isResuming = false;

keepPart('editing', {
  shape: boolean(),
  save: (audience) => (audience === 'self' && (isResuming || !!editor.peek())) || undefined,
  restore(wasEditing = false) {
    editor.value = undefined;
    isResuming = wasEditing && model.peek()?.kind === 'bpmn';
    if (isResuming) void startEditing().then(() => (isResuming = false));
  },
});

/** Its code is as large as all the rest of the page, so it is fetched only now. */
export async function startEditing(): Promise<void> {
  const document = currentDocument.peek();
  try {
    const { Editor } = await import('./editor');
    if (document === currentDocument.peek()) editor.value = Editor;
  } catch {
    complain('The editor could not be loaded. Check your connection and reload.');
  }
}

export function stopEditing(): void {
  if (editor.peek()) void settled().then(() => (editor.value = undefined));
}

export async function newDiagram(): Promise<void> {
  try {
    const { default: text } = await import('./blank.bpmn?raw');
    await open({ files: [fileFromText('diagram.bpmn', text)], options: {} }, { editing: true });
  } catch (error) {
    complain(error, 'A new diagram could not be started.');
  }
}
