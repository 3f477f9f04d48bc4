/** On a *detour*, a model that was made from the open one takes its place. The user can go back to all that they had. */

import { signal } from '@preact/signals';
import { custom } from 'valibot';
import type { Input } from '../worker/protocol';
import { open } from './model';
import { keepSignal, type Parts } from './parts';
import { openSnapshot, type Snapshot, takeSnapshot } from './snapshot';
import { settled } from './turns';

/** The rest is checked when it is opened. */
const isNamed = (saved: unknown): boolean => typeof (saved as Partial<Snapshot>).files?.[0]?.name === 'string';

export const cameFrom = signal<Snapshot | undefined>(undefined);

export async function openDetour(input: Input, parts: Parts = {}): Promise<boolean> {
  await settled();
  return open(input, { ...parts, cameFrom: takeSnapshot('self') });
}

export const goBack = (changed?: Parts): Promise<boolean> => openSnapshot(cameFrom.peek(), changed);

export function startDetours(): void {
  keepSignal('cameFrom', cameFrom, { shape: custom<Snapshot>(isNamed), isPrivate: true });
}
