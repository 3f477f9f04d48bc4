/** The two ways in for files: a drop anywhere, and the file dialog. */

import { createRef, type JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { model, open } from '../store/model';
import { complainOfOpening } from '../store/reading';
import { readFiles } from '../ui/pickFiles';
import type { ModelFile } from '../worker/protocol';
import { Workspace } from './lazyWorkspace';

const input = createRef<HTMLInputElement>();

export function chooseFiles(): void {
  input.current?.click();
}

/** Diagrams are opened together. Scenarios are imported for the diagram that is then open. */
async function openFiles(files: ModelFile[]): Promise<void> {
  const scenarios = files.filter(({ name }) => /\.json$/i.test(name));
  const diagrams = files.filter((file) => !scenarios.includes(file));
  if (diagrams.length && !(await open({ files: diagrams, options: {} }))) return;
  if (!scenarios.length) return;
  if (!model.peek()) {
    complainOfOpening('This is not a BPMN file. If it is a scenario, open its diagram first.', scenarios.slice(0, 1));
    return;
  }
  await Workspace.preload();
  const { importFiles } = await import('../scenarios/actions');
  await importFiles(scenarios);
}

export function DropZone(): JSX.Element {
  const [isOver, setOver] = useState(false);
  useLayoutEffect(() => {
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        setOver(type === 'dragover' || (type === 'dragleave' && !!event.relatedTarget));
        if (type === 'drop') readFiles([...event.dataTransfer.files], openFiles);
      });
    }
  }, []);
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          readFiles([...(currentTarget.files ?? [])], openFiles);
          // Or choosing the same file again, after an edit, would do nothing.
          currentTarget.value = '';
        }}
      />
      {isOver && <div class="drop">Drop to open</div>}
    </>
  );
}
