/** Scenarios in the browser's storage. Each has a key of its own, so that a failed or damaged one harms no other. */

import { computed, signal } from '@preact/signals';
import type { ScenarioFile } from '../../pkg/faultline';
import { complain } from '../store/alerts';
import { type Model, model } from '../store/model';
import { onStored, randomSuffix, removeStored, storedUnder, writeStored } from '../store/storage';
import { belongs, type Owner, ownerOf } from './owner';

/** The number is the version of the entries. */
const PREFIX = 'faultline.1.scenario.';

export interface StoredScenario extends ScenarioFile, Owner {
  readonly key: string;
  /** It could not be written, and lasts only until the page closes. */
  readonly isUnstored?: boolean;
}

function readEntry([key, text]: [string, string]): StoredScenario {
  try {
    const entry = JSON.parse(text) as StoredScenario;
    const landmarks = (entry.landmarks ?? []).flatMap(([id, name]) => [id, name]);
    const isWhole = [entry.name, entry.text, entry.file, ...landmarks].every((part) => typeof part === 'string');
    if (isWhole) return { ...entry, key };
  } catch {
    // It is listed as damaged, where it can be exported or deleted.
  }
  return { key, name: 'Damaged scenario', text, file: '' };
}

const stored = signal<readonly StoredScenario[]>([]);

const isOwn = (entry: StoredScenario): boolean => !!model.value && belongs(entry, model.value);

export const ownScenarios = computed(() => stored.value.filter(isOwn));
export const otherScenarios = computed(() => stored.value.filter((entry) => !isOwn(entry)));

function refresh(): void {
  const unstored = stored.peek().filter((entry) => entry.isUnstored);
  stored.value = [...storedUnder(PREFIX).map(readEntry), ...unstored];
}

function store(key: string, { name, text }: ScenarioFile, { file, landmarks }: Owner): StoredScenario {
  const entry = { name, text, file, landmarks };
  return { ...entry, key, isUnstored: !writeStored('localStorage', key, JSON.stringify(entry)) };
}

/** No edit is so large that the diagram's scenarios leave it: they get its new landmarks. */
function followEdit(before: Model, after: Model): void {
  const wouldLeave = (entry: StoredScenario): boolean => belongs(entry, before) && !belongs(entry, after);
  if (!stored.peek().some(wouldLeave)) return;
  stored.value = stored.peek().map((entry) => (wouldLeave(entry) ? store(entry.key, entry, ownerOf(after)) : entry));
}

export function startStoring(): void {
  refresh();
  onStored(PREFIX, refresh);
  let before: Model | undefined;
  model.subscribe((current) => {
    if (before && current && before.document === current.document) followEdit(before, current);
    before = current;
  });
}

let keysMade = 0;

/** Keys sort in the order in which they were made. */
function newKey(): string {
  const serial = String(keysMade++).padStart(6, '0');
  return `${PREFIX}${Date.now()}.${serial}.${randomSuffix()}`;
}

function complainOfUnstored(entries: readonly StoredScenario[]): void {
  const names = entries.filter((entry) => entry.isUnstored).map(({ name }) => `"${name}"`);
  if (!names.length) return;
  const cure =
    'It stays until you close this page: export it, or delete others and save it again. Your other scenarios are safe.';
  complain(`The browser's storage is full or switched off, so ${names.join(', ')} could not be stored. ${cure}`);
}

/** Keeps scenarios, by default for the open diagram. One that is there already is not doubled, and none is overwritten. */
export function keepScenarios(scenarios: readonly ScenarioFile[], givenOwner?: Owner): void {
  const opened = model.peek();
  const owner = givenOwner ?? (opened && ownerOf(opened));
  if (!owner) return;
  const isStored = ({ text }: ScenarioFile): boolean =>
    ownScenarios.peek().some((entry) => entry.text === text && !entry.isUnstored);
  const fresh = scenarios.filter((scenario) => !isStored(scenario));
  const entries = fresh.map((scenario) => store(newKey(), scenario, owner));
  const isReplaced = (old: StoredScenario): boolean => !!old.isUnstored && fresh.some(({ text }) => text === old.text);
  stored.value = [...stored.peek().filter((old) => !isReplaced(old)), ...entries];
  complainOfUnstored(entries);
}

export function forgetScenario({ key }: StoredScenario): void {
  removeStored('localStorage', key);
  stored.value = stored.peek().filter((entry) => entry.key !== key);
}
