import { array, string } from 'valibot';
import type { Replay, ScenarioFile } from '../../pkg/faultline';
import { showRun } from '../run/actions';
import type { Line } from '../run/history';
import { change, stepper } from '../run/state';
import { complain, notify } from '../store/alerts';
import { download } from '../store/download';
import { fileFromText } from '../store/files';
import { baseName, type Model, model, setOptions } from '../store/model';
import { keepPart } from '../store/parts';
import { panel } from '../store/view';
import { count } from '../ui/Sentence';
import { Connection } from '../worker/connection';
import { ownerOf } from './owner';
import { keep, ownScenarios, type Stored } from './storage';

/** Whether the run is doomed takes a search. Its worker neither holds up the stepper nor ends with an edit. */
export function record(name: string, line: Line): Promise<ScenarioFile> {
  const opened = model.peek() as Model;
  const recorder = new Connection(() => opened);
  return recorder.call('record', name, line.run(), line.loopStart).finally(() => recorder.end());
}

/** Saves the whole timeline, wherever the user stands on it. */
export function saveScenario(name: string): Promise<void> {
  return change(({ line }) => {
    const owner = ownerOf(model.peek() as Model);
    record(name, line).then(
      (scenario) => keep([scenario], owner),
      (error) => complain(error, `"${name}" could not be saved.`),
    );
    return Promise.resolve();
  });
}

/** A damaged file gets its own alert, and does not stop the others. */
export async function importScenarios(files: readonly { name: string; bytes: Uint8Array }[]): Promise<number> {
  let imported = 0;
  for (const { name, bytes } of files) {
    try {
      const scenarios = await stepper.call('readScenarios', bytes);
      keep(scenarios);
      imported += scenarios.length;
    } catch (error) {
      complain(error, `${name} could not be imported.`);
    }
  }
  return imported;
}

// The user's own are in the browser's storage. The import waits until the stepper has the new model.
keepPart('scenarios', {
  shape: array(string()),
  save: (audience) => (audience === 'others' ? ownScenarios.peek().map(({ text }) => text) : undefined),
  restore: (texts = []) =>
    queueMicrotask(() => void importScenarios(texts.map((text) => fileFromText('A shared scenario', text)))),
});

export async function importFiles(files: readonly { name: string; bytes: Uint8Array }[]): Promise<void> {
  const imported = await importScenarios(files);
  panel.value = 'run';
  if (imported) notify(`Imported ${count(imported, 'scenario')}.`);
}

export function exportScenario({ name, text }: Stored): void {
  download(`${name}.scenario.json`, text, 'application/json');
}

export function exportAll(scenarios: readonly Stored[]): void {
  download(
    `${baseName()}.scenarios.json`,
    `[\n${scenarios.map(({ text }) => text.trim()).join(',\n')}\n]\n`,
    'application/json',
  );
}

/** One that runs is put at its start, to be stepped through. One that does not is put where it stops. */
export async function openScenario(name: string, { finding, options }: Replay): Promise<void> {
  if (JSON.stringify(options) !== JSON.stringify(model.peek()?.options)) {
    if (!(await setOptions(options))) return;
    notify(`The settings are now those that "${name}" was recorded with.`);
  }
  showRun(finding, name, { position: finding.verdict === 'holds' ? 0 : undefined });
}
