/** Scenarios in the browser's storage. Each has a key of its own, so that a failed or damaged one harms no other. */

import { computed, signal } from '@preact/signals';
import type { ScenarioFile } from '../../pkg/faultline';
import { complain } from '../store/alerts';
import { model } from '../store/model';
import { onStored, storedUnder } from '../store/storage';

/** The number is the version of the entries. */
const PREFIX = 'faultline.1.scenario.';

export interface Stored extends ScenarioFile {
  readonly key: string;
  /** The name of the diagram's file when it was saved. */
  readonly file: string;
  /** It could not be written, and lasts only until the page closes. */
  readonly isUnsaved?: boolean;
}

function readEntry([key, text]: [string, string]): Stored {
  try {
    const entry = JSON.parse(text) as Stored;
    if ([entry.name, entry.text, entry.file, ...entry.elements].every((part) => typeof part === 'string'))
      return { ...entry, key };
  } catch {
    // It is listed as damaged, where it can be exported or deleted.
  }
  return { key, name: 'Damaged scenario', text, file: '', elements: [] };
}

const readAll = (): Stored[] => storedUnder(PREFIX).map(readEntry);

const stored = signal(readAll());

onStored(PREFIX, () => (stored.value = [...readAll(), ...stored.value.filter((entry) => entry.isUnsaved)]));

/** An edited diagram often comes back under another file name, so most of a scenario's elements being there counts too. */
function belongs({ file, elements }: Stored): boolean {
  const current = model.value;
  const known = elements.filter((id) => current?.elements.has(id)).length;
  if (!file) return true;
  return file === current?.files[0]?.name || (known > 1 && known > elements.length / 2);
}

export const ownScenarios = computed(() => stored.value.filter(belongs));
export const otherScenarios = computed(() => stored.value.filter((entry) => !belongs(entry)));

let saved = 0;

/** Keeps scenarios for the open diagram. One that is there already is not doubled, and none is overwritten. */
export function keep(scenarios: readonly ScenarioFile[], file = model.peek()?.files[0]?.name ?? ''): void {
  const fresh = scenarios.filter(
    ({ text }) => !ownScenarios.peek().some((entry) => entry.text === text && !entry.isUnsaved),
  );
  const entries = fresh.map(({ name, text, elements }): Stored => {
    const scenario = { name, text, elements };
    const key = `${PREFIX}${Date.now()}.${String(saved++).padStart(6, '0')}.${Math.random().toString(36).slice(2)}`;
    try {
      localStorage.setItem(key, JSON.stringify({ ...scenario, file }));
      return { ...scenario, file, key };
    } catch {
      return { ...scenario, file, key, isUnsaved: true };
    }
  });
  const isReplaced = (old: Stored): boolean => !!old.isUnsaved && entries.some(({ text }) => text === old.text);
  stored.value = [...stored.peek().filter((old) => !isReplaced(old)), ...entries];
  const unsaved = entries.filter((entry) => entry.isUnsaved).map(({ name }) => `"${name}"`);
  if (unsaved.length) {
    const cure =
      'It stays until you close this page: export it, or delete others and save it again. Your other scenarios are safe.';
    complain(`The browser's storage is full or switched off, so ${unsaved.join(', ')} could not be stored. ${cure}`);
  }
}

export function forget(entry: Stored): void {
  if (!entry.isUnsaved) localStorage.removeItem(entry.key);
  stored.value = stored.peek().filter(({ key }) => key !== entry.key);
}
