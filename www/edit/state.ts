import { signal } from '@preact/signals';
import { boolean } from 'valibot';
import type { DiagramKind } from '../diagram/diagram';
import { complain } from '../store/alerts';
import { fileFromText } from '../store/files';
import { currentDocument, model, open } from '../store/model';
import { keepPart } from '../store/parts';
import { settled } from '../store/turns';

/** The modeler, while it stands in for the viewer. */
export const editor = signal<DiagramKind | undefined>(undefined);

/** The document came with the modeler open, whose code is on its way. */
let isResuming = false;

function resumeEditing(wasEditing = false): void {
  editor.value = undefined;
  isResuming = wasEditing && model.peek()?.kind === 'bpmn';
  if (isResuming) void openEditor().then(() => (isResuming = false));
}

export function startEditing(): void {
  keepPart('editing', {
    shape: boolean(),
    save: () => (isResuming || editor.peek() ? true : undefined),
    restore: resumeEditing,
    isPrivate: true,
    isEssential: true,
  });
}

export function closeEditor(): void {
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

/** Its code is as large as all the rest of the page, so it is fetched only now. */
export async function openEditor(): Promise<void> {
  const document = currentDocument.peek();
  try {
    const { Editor } = await import('./editor');
    if (document === currentDocument.peek()) editor.value = Editor;
  } catch {
    complain('The editor could not be loaded. Check your connection and reload.');
  }
}
