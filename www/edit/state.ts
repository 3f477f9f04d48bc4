import { signal } from '@preact/signals';
import { complain } from '../store/alerts';
import { settled } from '../store/edits';
import { fileFromText, open } from '../store/model';
import { currentDocument } from '../store/view';
import type { DiagramKind } from '../diagram/diagram';

/** The modeler, while it stands in for the viewer. */
export const editor = signal<DiagramKind | undefined>(undefined);

currentDocument.subscribe(() => (editor.value = undefined));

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
    if (await open({ files: [fileFromText('diagram.bpmn', text)], options: {} })) await startEditing();
  } catch (error) {
    complain(error, 'A new diagram could not be started.');
  }
}
