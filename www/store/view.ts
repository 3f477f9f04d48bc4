/** What the user is looking at. */

import { computed, signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { array, object, optional, picklist, string } from 'valibot';
import type { ModelFile } from '../worker/protocol';
import { FILE, saveFile } from './files';
import { model } from './model';
import { keepPart, kept } from './parts';

/** Changes only when the user opens something else. */
export const currentDocument = computed(() => model.value?.document);

/** The panels that set other files beside the model. */
const HOSTS = ['admission', 'adapter'] as const;
export const PANEL = picklist([
  ...HOSTS,
  'problems',
  'run',
  'rules',
  'peers',
  'partners',
  'source',
  'compare',
  'share',
]);

export type Host = (typeof HOSTS)[number];
export type PanelName = (typeof PANEL.options)[number];

export const panel = signal<PanelName>('problems');

/** The panels that the user has turned to, the latest last. Their work goes on while they are hidden. */
export const visited = kept<readonly PanelName[]>('visited', array(PANEL), []);

keepPart('panel', {
  shape: PANEL,
  // The receiver came for the diagram, not to share it.
  save: (audience) => (audience === 'self' ? panel.peek() : visited.peek().findLast((name) => name !== 'share')),
  restore: (saved) => (panel.value = saved ?? (model.peek()?.kind === 'choreography' ? 'peers' : 'problems')),
});

computed(() => [currentDocument.value, panel.value] as const).subscribe(([, shown]) => {
  visited.value = [...visited.peek().filter((name) => name !== shown), shown];
});

export const guests = kept<Partial<Record<Host, readonly ModelFile[]>>>(
  'guests',
  object({ admission: optional(array(FILE)), adapter: optional(array(FILE)) }),
  {},
  (all) => Object.fromEntries(HOSTS.map((host) => [host, all[host]?.map(saveFile)])),
);

export interface Aside {
  readonly title: string;
  readonly content: ComponentChildren;
  /** With one, the view is a part of the workspace, and its feature opens it again with `useReopening`. */
  readonly name?: string;
}

/** A second view beside the diagram. */
export const aside = signal<Aside | undefined>(undefined);

/** The name of the view that the document came with, until that or another one is open. */
let awaitedAside: string | undefined;

keepPart('aside', {
  shape: string(),
  save: () => aside.peek()?.name ?? awaitedAside,
  restore(saved) {
    aside.value = undefined;
    awaitedAside = saved;
  },
});

aside.subscribe((shown) => shown && (awaitedAside = undefined));

/** Calls `show` if the document came with this view beside it. */
export function useReopening(name: string, show: () => void): void {
  useEffect(() => {
    if (awaitedAside === name) show();
  }, [currentDocument.value, name]);
}

export interface ActiveRule {
  /** What the core reads. */
  readonly text: string;
  /** What the user reads. */
  readonly title: string;
}

/** The rule that colors the diagram and the moves. Without one, colors tell whether the run finishes. */
export const activeRule = kept<ActiveRule | undefined>('rule', object({ text: string(), title: string() }), undefined);

/** The element that the user asks about. */
export const selected = kept<string | undefined>('selected', string(), undefined);

/** The checks are done and none met a limit, so other searches will not take long either. */
export const isSettled = signal(false);
