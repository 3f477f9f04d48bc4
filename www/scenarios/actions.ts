import { array, string } from 'valibot';
import type { Replay } from '../../pkg/faultline';
import { showRun } from '../run/actions';
import { advice } from '../run/advice';
import { change, stepper } from '../run/state';
import { complain, notify } from '../store/alerts';
import { download } from '../store/download';
import { fileFromText } from '../store/files';
import { baseName, model, setOptions } from '../store/model';
import { keepPart } from '../store/parts';
import { panel } from '../store/view';
import { count } from '../ui/Sentence';
import { keep, ownScenarios, type Stored } from './storage';

/** Saves the whole timeline, wherever the user stands on it. */
export function saveScenario(name: string): Promise<void> {
  return change(async ({ line }) => {
    // A run that is doomed at any step is doomed at its last.
    const isDoomed = !!advice.peek()?.doom?.isAboutFinishing;
    keep([await stepper.call('record', name, line.run(), line.loopStart, isDoomed)]);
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
