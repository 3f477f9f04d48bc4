/** The ways into the decisions. The rest of their code is fetched when a model has any. */

import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import type { Model } from '../store/model';
import { lazy } from '../ui/lazy';

/** The texts of a process are those of its diagrams, so any other file holds decisions or a form. */
export const mayHaveDecisions = ({ kind, files, texts }: Model): boolean =>
  kind === 'bpmn' && files.length > texts.length;

export const DecisionLayer = lazy(async () => (await import('./DecisionLayer')).DecisionLayer);
export const DecisionTool = lazy(async () => (await import('./DecisionLayer')).DecisionTool);
export const LoneDecision = lazy(async () => (await import('./lone')).LoneDecision);
export const LoneProblems = lazy(async () => (await import('./lone')).LoneProblems);

interface Problem {
  readonly place?: string | undefined;
  readonly finding: { readonly message: string };
}

/** Gives the way to show a problem in its table, if it is one of a decision. */
export const tableOpener = signal<((problem: Problem) => (() => void) | undefined) | undefined>(undefined);

export function TableButton({ problem }: { problem: Problem }): JSX.Element | null {
  const show = tableOpener.value?.(problem);
  return show ? (
    <button type="button" onClick={show}>
      Show the table
    </button>
  ) : null;
}
