/** What the checks found, in the order that the panel lists it. */

import type { Finding, NeededChange, Overview, ShownOutcome, Trace } from '../../pkg/faultline';
import { firstIf } from '../base/lists';

/** A card or a line of the panel. */
export interface Item {
  readonly title: string;
  readonly level: ShownOutcome['verdict'] | 'warning' | 'note';
  /** The kind of a finding. */
  readonly kind?: string;
  /** The check whose verdict it stands for. Each check has one such item. */
  readonly check?: string | undefined;
  /** Where it is, if that is not in the main file. */
  readonly place?: string | undefined;
  /** Two choices that must go different ways for it to happen. */
  readonly disagreeing?: readonly [string, string] | undefined;
  /** The change of a variable that it needs. */
  readonly change?: NeededChange | undefined;
  readonly finding: ShownOutcome;
  /** What has the same cause. */
  readonly consequences?: readonly Item[];
}

const LEVELS = { error: 'violated', warning: 'warning', note: 'note' } as const;

export interface Items {
  readonly problems: readonly Item[];
  /** What is only worth knowing. */
  readonly notes: readonly Item[];
  /** The checks that no problem stands for: first those that did not pass, and in each group `completes` first. */
  readonly otherChecks: readonly Item[];
}

export function itemsOf({ checks, findings, runs }: Overview, mainFile?: string): Items {
  const violated = checks.filter(({ finding }) => finding.verdict === 'violated');
  const unclaimed = new Set(violated.map(({ name }) => name));
  // The first finding of a violated check's kind claims that check.
  const itemOf = (found: Finding, run: Trace | undefined): Item => ({
    title: found.title,
    level: LEVELS[found.severity],
    kind: found.kind,
    check: unclaimed.delete(found.kind) ? found.kind : undefined,
    place: found.file === mainFile ? undefined : `${found.file}, line ${found.line}`,
    disagreeing: found.disagreeing,
    change: found.change,
    finding: { verdict: 'violated', message: found.message, elements: found.elements, run },
  });
  // All causes come before any consequence, so that a check goes to a card of its own where it has one.
  const causes = findings.map((found, index) => itemOf(found, runs[index]?.[0]));
  const all = causes.map((cause, index) => {
    const [, ...laterRuns] = runs[index] ?? [];
    const consequences = findings[index]?.consequences ?? [];
    return { ...cause, consequences: consequences.map((found, position) => itemOf(found, laterRuns[position])) };
  });
  const otherChecks = checks
    .filter(({ name, finding }) => finding.verdict !== 'violated' || unclaimed.has(name))
    .map(({ name, title, finding }) => ({ title, level: finding.verdict, check: name, finding }))
    .sort(firstIf(({ check }) => check === 'completes'))
    .sort(firstIf(({ level }) => level !== 'holds'));
  const isNote = ({ level }: Item): boolean => level === 'note';
  return { problems: all.filter((item) => !isNote(item)), notes: all.filter(isNote), otherChecks };
}

export function withConsequences(item: Item): Item[] {
  return [item, ...(item.consequences ?? [])];
}
