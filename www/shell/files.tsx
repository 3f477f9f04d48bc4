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

const isResource = ({ name }: ModelFile): boolean => /\.(dmn\d*|form)(\.xml)?$/i.test(name);

const addResources = async (files: readonly ModelFile[]): Promise<boolean> =>
  (await import('./resources')).addResources(files);

/** Decisions and forms join a process that refers to them, whichever comes first. */
async function openModel(files: ModelFile[]): Promise<boolean> {
  const before = model.peek();
  if (before && files.every(isResource) && (await addResources(files))) return true;
  if (!(await open({ files, options: {} }))) return false;
  if (before?.kind === 'decisions' && !files.some(isResource)) await addResources(before.files);
  return true;
}

/** Diagrams are opened together. Scenarios are imported for the diagram that is then open. */
async function openFiles(files: ModelFile[]): Promise<void> {
  const scenarios = files.filter(({ name }) => /\.json$/i.test(name));
  const diagrams = files.filter((file) => !scenarios.includes(file));
  if (diagrams.length && !(await openModel(diagrams))) return;
  if (!scenarios.length) return;
  if (!model.peek() || model.peek()?.kind === 'decisions') {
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
