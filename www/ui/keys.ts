/** Shortcuts. The help lists whichever are in force. */

import { signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import { chordOf } from './chords';

export interface Shortcut {
  /** Chords, as `chordOf` names them. */
  readonly keys: readonly string[];
  /** How the help shows them. */
  readonly shown: string;
  readonly does: string;
  readonly run: (event: KeyboardEvent) => void;
  /** It also works while the user types. */
  readonly isAlwaysOn?: boolean;
}

export const shortcuts = signal<readonly Shortcut[]>([]);

/** Puts a constant list in force while the component is shown. */
export function useShortcuts(list: readonly Shortcut[]): void {
  useLayoutEffect(() => {
    shortcuts.value = [...shortcuts.peek(), ...list];
    return () => {
      shortcuts.value = shortcuts.peek().filter((shortcut) => !list.includes(shortcut));
    };
  }, [list]);
}

/** Whether the focused control has its own use for the key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest('dialog')) return true;
  if (key === 'Escape') return false;
  if (target.matches('[type=range], [type=radio]')) return key.length > 1;
  if (target.matches('button, summary, a, [type=checkbox]')) return key === ' ' || key === 'Enter';
  return target.matches('input, textarea, select, [contenteditable]');
}

function dispatch(event: KeyboardEvent, applies: (shortcut: Shortcut) => boolean): void {
  // Picking from a list of suggestions sends an event without a key.
  if (event.defaultPrevented || event.altKey || !event.key) return;
  const chord = chordOf(event);
  const shortcut = shortcuts.peek().findLast(({ keys }) => keys.includes(chord));
  if (!shortcut || !applies(shortcut)) return;
  event.preventDefault();
  shortcut.run(event);
}

export function startShortcuts(): void {
  // On the way down, since a control may let no key out again.
  addEventListener('keydown', (event) => dispatch(event, ({ isAlwaysOn = false }) => isAlwaysOn), { capture: true });
  addEventListener('keydown', (event) => dispatch(event, () => !isTaken(event)));
}
