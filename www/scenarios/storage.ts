/** Scenarios in the browser's storage. Each has a key of its own, so that a failed or damaged one harms no other. */

import { computed, signal } from '@preact/signals';
import type { ScenarioFile } from '../../pkg/faultline';
import { complain } from '../store/alerts';
import { type Model, model } from '../store/model';
import { onStored, storedUnder } from '../store/storage';
import { belongs, type Owner, ownerOf } from './owner';

/** The number is the version of the entries. */
const PREFIX = 'faultline.1.scenario.';

export interface Stored extends ScenarioFile, Owner {
  readonly key: string;
  /** It could not be written, and lasts only until the page closes. */
  readonly isUnsaved?: boolean;
}

function readEntry([key, text]: [string, string]): Stored {
  try {
    const entry = JSON.parse(text) as Stored;
    const landmarks = (entry.landmarks ?? []).flatMap(([id, name]) => [id, name]);
    if ([entry.name, entry.text, entry.file, ...landmarks].every((part) => typeof part === 'string'))
      return { ...entry, key };
  } catch {
    // It is listed as damaged, where it can be exported or deleted.
  }
  return { key, name: 'Damaged scenario', text, file: '' };
}

const readAll = (): Stored[] => storedUnder(PREFIX).map(readEntry);

const stored = signal(readAll());

onStored(PREFIX, () => (stored.value = [...readAll(), ...stored.value.filter((entry) => entry.isUnsaved)]));

const isOwn = (entry: Stored): boolean => !!model.value && belongs(entry, model.value);

export const ownScenarios = computed(() => stored.value.filter(isOwn));
export const otherScenarios = computed(() => stored.value.filter((entry) => !isOwn(entry)));

function store({ key, name, text }: Stored, { file, landmarks }: Owner): Stored {
  const entry = { name, text, file, landmarks };
  try {
    localStorage.setItem(key, JSON.stringify(entry));
    return { ...entry, key };
  } catch {
    return { ...entry, key, isUnsaved: true };
  }
}

let shown: Model | undefined;

// No edit is so large that the diagram's scenarios leave it.
model.subscribe((current) => {
  const edited = shown?.document === current?.document ? shown : undefined;
  shown = current;
  if (!edited || !current) return;
  const isLeft = (entry: Stored): boolean => belongs(entry, edited) && !belongs(entry, current);
  if (stored.peek().some(isLeft))
    stored.value = stored.peek().map((entry) => (isLeft(entry) ? store(entry, ownerOf(current)) : entry));
});

let saved = 0;

/** Keeps scenarios, by default for the open diagram. One that is there already is not doubled, and none is overwritten. */
export function keep(scenarios: readonly ScenarioFile[], owner = shown && ownerOf(shown)): void {
  if (!owner) return;
  const fresh = scenarios.filter(
    ({ text }) => !ownScenarios.peek().some((entry) => entry.text === text && !entry.isUnsaved),
  );
  const entries = fresh.map((scenario) => {
    const key = `${PREFIX}${Date.now()}.${String(saved++).padStart(6, '0')}.${Math.random().toString(36).slice(2)}`;
    return store({ ...scenario, ...owner, key }, owner);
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
