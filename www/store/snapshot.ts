/** The one description of the workspace, as plain data: for reloads, drafts, links and self-contained files. */

import { array, object, parse, record, string, unknown, ValiError } from 'valibot';
import type { Options } from '../../pkg/faultline';
import { complain } from './alerts';
import { FILE, type SavedFile, saveFile } from './files';
import { fromVersion1 } from './migrations';
import { model, open } from './model';
import { type Audience, essentialParts, type Parts, saveParts } from './parts';
import { type StorageArea, writeStored } from './storage';

const VERSION = 2;

export interface Snapshot {
  readonly version: number;
  readonly files: readonly SavedFile[];
  readonly options: Partial<Options>;
  readonly parts: Parts;
}

/** The core checks the options, and each feature its own part. */
const SNAPSHOT = object({
  files: array(FILE),
  options: record(string(), unknown()),
  parts: record(string(), unknown()),
});

export function takeSnapshot(audience: Audience): Snapshot {
  const { files = [], options = {} } = model.peek() ?? {};
  return { version: VERSION, files: files.map(saveFile), options, parts: saveParts(audience) };
}

/** What any release has stored, in today's format. */
export function migrated(stored: unknown): Snapshot {
  const { version } = stored as Snapshot;
  if (version === 1) return fromVersion1(stored);
  if (version === VERSION) return stored as Snapshot;
  throw new Error('It was made by another version of Faultline.');
}

/** Shows a snapshot from anywhere, with `changed` parts, and tells whether it could. A bad one gets an alert. */
export async function openSnapshot(stored: unknown, changed: Parts = {}): Promise<boolean> {
  try {
    const { files, options, parts } = parse(SNAPSHOT, migrated(stored));
    return await open({ files, options }, { ...parts, ...changed });
  } catch (error) {
    const isDamaged = error instanceof TypeError || error instanceof ValiError || error instanceof DOMException;
    complain(isDamaged ? 'It is damaged.' : error, 'The saved view could not be opened.');
    return false;
  }
}

/** Stores a snapshot with `more` fields, or just its essential parts if room is short. Tells whether it could. */
export function storeSnapshot(area: StorageArea, key: string, snapshot: Snapshot, more: object): boolean {
  const storeWith = (parts: Parts): boolean => writeStored(area, key, JSON.stringify({ ...snapshot, parts, ...more }));
  return storeWith(snapshot.parts) || storeWith(essentialParts(snapshot.parts));
}
