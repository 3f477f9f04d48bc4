/** From the snapshots of earlier releases to today's. `tests/stored/` has what each of them wrote. */

import type { Options } from '../../pkg/faultline';
import { declaringUtf8 } from './files';
import type { Snapshot } from './snapshot';

interface Version1 {
  /** Decoded, whatever encoding the text declares. */
  files: { name: string; text: string }[];
  options?: Partial<Options>;
  /** Each byte is one character. */
  guests?: { host: string; name: string; bytes: string }[];
  colors?: { finishing?: boolean; beside?: string };
  rule?: unknown;
  panel?: unknown;
  /** Each step is JSON. */
  run?: { steps: string[]; branches?: { steps: string[] }[] };
  scenarios?: unknown;
}

/** Version 1 stored these defaults as if the user had chosen them. */
const DEFAULTS_OF_VERSION_1 = { instances: 2, repeats: 1 };

/** A run that starts two instances keeps its bound, because without one a single instance may stand for all. */
function chosen({ options = {}, run }: Version1): Partial<Options> {
  const { instances, repeats, ...others } = options;
  const steps = [run, ...(run?.branches ?? [])].flatMap((line) => line?.steps ?? []);
  const startsTwo = steps.some((step) => step.includes('{"begin":2}'));
  const kept: Partial<Options> = others;
  if (instances && (instances !== DEFAULTS_OF_VERSION_1.instances || startsTwo)) kept.instances = instances;
  if (repeats && repeats !== DEFAULTS_OF_VERSION_1.repeats) kept.repeats = repeats;
  return kept;
}

export function fromVersion1(stored: unknown): Snapshot {
  const { files, guests = [], colors, rule, panel, run, scenarios } = stored as Version1;
  const byHost: Record<string, unknown[]> = {};
  for (const { host, name, bytes } of guests) (byHost[host] ??= []).push({ name, base64: btoa(bytes) });
  return {
    version: 2,
    files: files.map(({ name, text }) => ({ name, text: declaringUtf8(text) })),
    options: chosen(stored as Version1),
    parts: { rule, panel, run, scenarios, guests: byHost, finishing: colors?.finishing, aside: colors?.beside },
  };
}
