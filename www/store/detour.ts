/** A model that was made from the open one takes its place, and the user can go back to all that they had there. */

import { custom } from 'valibot';
import type { Input } from '../worker/protocol';
import { open } from './model';
import { forSelf, kept, type Parts } from './parts';
import { openSnapshot, type Snapshot, takeSnapshot } from './snapshot';
import { settled } from './turns';

/** The rest is checked when it is opened. */
const isNamed = (saved: unknown): boolean => typeof (saved as Partial<Snapshot>).files?.[0]?.name === 'string';

export const cameFrom = kept<Snapshot | undefined>('cameFrom', custom<Snapshot>(isNamed), undefined, forSelf);

export async function openDetour(input: Input, parts: Parts = {}): Promise<boolean> {
  await settled();
  return open(input, { ...parts, cameFrom: takeSnapshot('self') });
}

export const goBack = (changed?: Parts): Promise<boolean> => openSnapshot(cameFrom.peek(), changed);
