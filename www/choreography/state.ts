/** What the user asks about the peers. */

import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { number, object, optional, picklist, string } from 'valibot';
import type { PeerFinding, Setting } from '../../pkg/faultline';
import { kept } from '../store/parts';
import { aside } from '../store/view';

export const setting = kept<Setting>(
  'peers',
  object({
    bound: optional(number()),
    notion: optional(picklist(['same', 'no-more', 'no-less'])),
    choreography: optional(string()),
  }),
  { bound: 3, notion: 'same' },
);

/** The failure that the diagram and the chart explain. */
export const explained = signal<PeerFinding | undefined>(undefined);

const TITLES = { chart: 'Sequence chart with mailboxes', peers: 'The peers', repair: 'The repaired choreography' };

/** `about` tells the views of one kind apart. */
export function showBelow(view: keyof typeof TITLES, content: ComponentChildren, about = ''): void {
  aside.value = { name: `${view} ${about}`.trim(), title: TITLES[view], content };
}

export const isOpen = (view: keyof typeof TITLES): boolean => aside.peek()?.title === TITLES[view];

export function closeView(view: keyof typeof TITLES): void {
  if (isOpen(view)) aside.value = undefined;
}
