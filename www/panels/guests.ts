/** A *guest* is a file that a panel, its *host*, sets beside the open model. */

import { signal } from '@preact/signals';
import { array, object, optional } from 'valibot';
import { FILE, saveFile } from '../store/files';
import { keepSignal } from '../store/parts';
import type { ModelFile } from '../worker/protocol';

const HOSTS = ['admission', 'adapter'] as const;

export type Host = (typeof HOSTS)[number];

export const guests = signal<Partial<Record<Host, readonly ModelFile[]>>>({});

/** A file replaces the one of its name, so that choosing it again after an edit checks the new version. */
export function addGuests(host: Host, files: readonly ModelFile[]): void {
  const others = (guests.peek()[host] ?? []).filter(({ name }) => files.every((file) => file.name !== name));
  guests.value = { ...guests.peek(), [host]: [...others, ...files] };
}

export function removeGuest(host: Host, name: string): void {
  guests.value = { ...guests.peek(), [host]: guests.peek()[host]?.filter((file) => file.name !== name) };
}

export function startGuests(): void {
  keepSignal('guests', guests, {
    shape: object({ admission: optional(array(FILE)), adapter: optional(array(FILE)) }),
    toSaved: (all) => Object.fromEntries(HOSTS.map((host) => [host, all[host]?.map(saveFile)])),
    isEssential: true,
  });
}
