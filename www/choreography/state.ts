/** What the user asks about the peers. */

import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { number, object, optional, picklist, string } from 'valibot';
import type { PeerFinding, Setting } from '../../pkg/faultline';
import { aside, closeAside } from '../store/aside';

export const setting = signal<Setting>({ bound: 3, notion: 'same' });

export const SETTING = object({
  bound: optional(number()),
  notion: optional(picklist(['same', 'no-more', 'no-less'])),
  choreography: optional(string()),
});

export type Failure = Pick<PeerFinding, 'finding' | 'chart'>;

/** The failure that the diagram and the chart explain. */
export const explainedFailure = signal<Failure | undefined>(undefined);

/** The views that open below the diagram. */
const TITLES = { chart: 'Sequence chart with mailboxes', peers: 'The peers', repair: 'The repaired choreography' };

/** `about` tells the views of one kind apart. */
export function showBelow(view: keyof typeof TITLES, content: ComponentChildren, about = ''): void {
  aside.value = { name: `${view} ${about}`.trim(), title: TITLES[view], content };
}

export const isViewOpen = (view: keyof typeof TITLES): boolean => aside.peek()?.title === TITLES[view];

export function closeView(view: keyof typeof TITLES): void {
  if (isViewOpen(view)) closeAside();
}
