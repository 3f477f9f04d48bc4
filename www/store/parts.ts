/**
 * The parts of the workspace: all that decides a verdict or the view, beside the files and their options. A feature
 * declares its own with `kept` or `keepPart`, and reloads, drafts, links and self-contained files then carry it.
 *
 * A part's name and shape are a stored format. Add optional fields freely; any other change needs a new `VERSION` and a
 * migration in `snapshot.ts`.
 */

import { type Signal, signal } from '@preact/signals';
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
}

const declared = new Map<string, { save: Part<unknown>['save']; claim: () => void }>();

/** What came with the document for features whose code is not loaded yet. It is saved again as it came. */
let unclaimed = new Map<string, unknown>();

export function keepPart<T>(name: string, { shape, save, restore }: Part<T>): void {
  const claim = (): void => {
    const result = unclaimed.has(name) ? safeParse(shape, unclaimed.get(name)) : undefined;
    unclaimed.delete(name);
    if (result?.issues) complain(`A part of the saved view is damaged, and was left out: ${name}.`);
    restore(result?.success ? result.output : undefined);
  };
  declared.set(name, { save, claim });
  claim();
}

/** A signal that is a part of the workspace. Each document starts it at `initial`, or at the value that it came with. */
export function kept<T>(
  name: string,
  shape: GenericSchema<unknown, NoInfer<NonNullable<T>>>,
  initial: T,
  toSaved: (value: NonNullable<T>, audience: Audience) => unknown = (value) => value,
): Signal<T> {
  const state = signal(initial);
  keepPart(name, {
    shape,
    save(audience) {
      const value = state.peek();
      return value === initial || value === undefined || value === null ? undefined : toSaved(value, audience);
    },
    restore: (saved) => (state.value = saved ?? initial),
  });
  return state;
}

/** The `toSaved` of a part that links and files leave out. */
export const forSelf = (value: unknown, audience: Audience): unknown => (audience === 'self' ? value : undefined);

export function saveParts(audience: Audience): Parts {
  const own = Array.from(declared, ([name, { save }]) => [name, save(audience)] as const);
  return Object.fromEntries([...unclaimed, ...own]);
}

export function restoreParts(parts: Parts): void {
  unclaimed = new Map(Object.entries(parts).filter(([, saved]) => saved !== undefined));
  for (const { claim } of declared.values()) claim();
}
