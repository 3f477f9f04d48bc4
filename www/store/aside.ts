/** The view beside the diagram, which any feature may fill. */

import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { string } from 'valibot';
import { currentDocument } from './model';
import { keepPart } from './parts';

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

/** Calls `show` if the document came with this view beside it. */
export function useReopening(name: string, show: () => void): void {
  useEffect(() => {
    if (awaitedAside === name) show();
  }, [currentDocument.value, name]);
}

export function closeAside(): void {
  aside.value = undefined;
}

export function startAside(): void {
  keepPart('aside', {
    shape: string(),
    save: () => aside.peek()?.name ?? awaitedAside,
    restore(saved) {
      closeAside();
      awaitedAside = saved;
    },
  });
  aside.subscribe((shown) => {
    if (shown) awaitedAside = undefined;
  });
}
