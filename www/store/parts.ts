/**
 * The parts of the workspace: all that decides a verdict or the view, beside the files and their options. A feature
 * declares its own when it starts, with `keepSignal` or `keepPart`. Reloads, drafts, links and self-contained files
 * then carry them.
 *
 * A part's name and shape are a stored format. Add optional fields freely; any other change needs a new `VERSION` in
 * `snapshot.ts` and a migration.
 */

import type { Signal } from '@preact/signals';
import { type GenericSchema, safeParse } from 'valibot';
import { complain } from './alerts';

/** Plain data, by the name of each part. */
export type Parts = Readonly<Record<string, unknown>>;

/** A reload or a draft is for the user's `self`. A link or a file is for `others`. */
export type Audience = 'self' | 'others';

interface Part<T> {
  /** Checks what was stored, which may come from anywhere, and turns it into a value. */
  readonly shape: GenericSchema<unknown, T>;
  /** Plain data, or undefined if there is nothing to keep. It must not wait, since the page may be closing. */
  readonly save: (audience: Audience) => unknown;
  /** Called for each document that is opened, with undefined if that came without this part. */
  readonly restore: (saved: T | undefined) => void;
  /** Links and files leave it out. */
  readonly isPrivate?: boolean;
  /** The user could not make it again in a moment, so it is stored even where room is short. */
  readonly isEssential?: boolean;
}

interface DeclaredPart extends Omit<Part<unknown>, 'shape' | 'restore'> {
  /** Takes its data out of `unclaimed`, and restores it. */
  readonly claim: () => void;
}

const declared = new Map<string, DeclaredPart>();

/** What came with the document for features that have not started yet. It is saved again as it came. */
let unclaimed = new Map<string, unknown>();

/** Declares a part, and restores it for the open document. A second declaration of its name does nothing. */
export function keepPart<T>(name: string, { shape, restore, ...saving }: Part<T>): void {
  if (declared.has(name)) return;
  const claim = (): void => {
    const result = unclaimed.has(name) ? safeParse(shape, unclaimed.get(name)) : undefined;
    unclaimed.delete(name);
    if (result?.issues) complain(`A part of the saved view is damaged, and was left out: ${name}.`);
    restore(result?.success ? result.output : undefined);
  };
  declared.set(name, { ...saving, claim });
  claim();
}

interface SignalPart<T> extends Pick<Part<T>, 'shape' | 'isPrivate' | 'isEssential'> {
  /** For a value that is not plain data. */
  readonly toSaved?: (value: T) => unknown;
}

/** Makes a signal a part. A document that comes without the part starts at the value that the signal has now. */
export function keepSignal<T>(
  name: string,
  state: Signal<T>,
  { toSaved = (value) => value, ...rest }: SignalPart<NoInfer<NonNullable<T>>>,
): void {
  const initial = state.peek();
  keepPart(name, {
    ...rest,
    save() {
      const value = state.peek();
      return value === initial || value === undefined || value === null ? undefined : toSaved(value);
    },
    restore: (saved) => (state.value = saved ?? initial),
  });
}

export function saveParts(audience: Audience): Parts {
  const parts = new Map(unclaimed);
  for (const [name, { save, isPrivate }] of declared) {
    if (audience === 'self' || !isPrivate) parts.set(name, save(audience));
  }
  return Object.fromEntries(parts);
}

export function essentialParts(parts: Parts): Parts {
  return Object.fromEntries(Object.entries(parts).filter(([name]) => declared.get(name)?.isEssential));
}

export function restoreParts(parts: Parts): void {
  unclaimed = new Map(Object.entries(parts).filter(([, saved]) => saved !== undefined));
  for (const { claim } of declared.values()) claim();
}
