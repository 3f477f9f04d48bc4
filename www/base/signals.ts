import { effect, type ReadonlySignal, untracked } from '@preact/signals';

/** Calls back now and whenever one of the signals changes. Others that the callback reads are not followed. */
export function onChange(signals: readonly ReadonlySignal<unknown>[], react: () => void): void {
  effect(() => {
    for (const followed of signals) void followed.value;
    untracked(react);
  });
}
