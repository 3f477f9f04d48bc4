import { takeSnapshot } from '../store/snapshot';
import { settled } from '../store/turns';
import { pack } from './pack';

/** The workspace as others get it, with all changes so far. */
export async function packView(): Promise<string> {
  await settled();
  return pack(takeSnapshot('others'));
}
