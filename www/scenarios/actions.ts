import type { Replay, ScenarioFile } from '../../pkg/faultline';
import { count } from '../base/text';
import { panel } from '../panels/state';
import { showRun } from '../run/actions';
import { given, givenValues } from '../run/given';
import type { Line } from '../run/history';
import { changeRun, stepper } from '../run/state';
import { complain, notify } from '../store/alerts';
import { download } from '../store/download';
import { type Model, model, setOptions } from '../store/model';
import { baseName } from '../store/names';
import { Connection } from '../worker/connection';
import type { ModelFile } from '../worker/protocol';
import { ownerOf } from './owner';
import { keepScenarios, type StoredScenario } from './storage';

/** Whether the run is doomed takes a search. Its worker neither holds up the stepper nor ends with an edit. */
export function recordScenario(name: string, line: Line): Promise<ScenarioFile> {
  const opened = model.peek() as Model;
  const recorder = new Connection(() => opened);
  return recorder.call('record', name, line.run(), line.loopStart, given.peek()).finally(() => recorder.end());
}

/** Saves the whole timeline, wherever the user stands on it. */
export function saveScenario(name: string): Promise<void> {
  return changeRun(({ line }) => {
    const owner = ownerOf(model.peek() as Model);
    recordScenario(name, line).then(
      (scenario) => keepScenarios([scenario], owner),
      (error) => complain(error, `"${name}" could not be saved.`),
    );
  });
}

/** A damaged file gets its own alert, and does not stop the others. Returns how many scenarios were read. */
export async function importScenarios(files: readonly ModelFile[]): Promise<number> {
  let imported = 0;
  for (const { name, bytes } of files) {
    try {
      const scenarios = await stepper.call('readScenarios', bytes);
      keepScenarios(scenarios);
      imported += scenarios.length;
    } catch (error) {
      complain(error, `${name} could not be imported.`);
    }
  }
  return imported;
}

export async function importFiles(files: readonly ModelFile[]): Promise<void> {
  const imported = await importScenarios(files);
  panel.value = 'run';
  if (imported) notify(`Imported ${count(imported, 'scenario')}.`);
}

export function exportScenario({ name, text }: StoredScenario): void {
  download(`${name}.scenario.json`, text, 'application/json');
}

export function exportAll(scenarios: readonly StoredScenario[]): void {
  const texts = scenarios.map(({ text }) => text.trim());
  download(`${baseName()}.scenarios.json`, `[\n${texts.join(',\n')}\n]\n`, 'application/json');
}

/** One that runs is put at its start, to be stepped through. One that does not is put where it stops. */
export async function openScenario(name: string, { finding, options, values }: Replay): Promise<void> {
  if (JSON.stringify(options) !== JSON.stringify(model.peek()?.options)) {
    if (!(await setOptions(options))) return;
    notify(`The settings are now those that "${name}" was recorded with.`);
  }
  if (values.length) givenValues.value = Object.fromEntries(values);
  showRun(finding, name, { position: finding.verdict === 'holds' ? 0 : undefined });
}
