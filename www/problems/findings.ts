/** What the checks found, in the order that the panel lists it. */

import { signal } from '@preact/signals';
import type { Finding, ShownOutcome, Overview, Trace } from '../../pkg/faultline';

export interface Item {
  readonly title: string;
  readonly level: ShownOutcome['verdict'] | 'warning' | 'note';
  /** The kind of a finding. */
  readonly kind?: string;
  /** The check whose verdict it stands for. Each check has one such item. */
  readonly check?: string | undefined;
  /** Where it is, if that is not in the main file. */
  readonly place?: string | undefined;
  readonly disagreeing?: readonly [string, string] | undefined;
  readonly finding: ShownOutcome;
  /** What has the same cause. */
  readonly consequences?: readonly Item[];
}

const LEVELS = { error: 'violated', warning: 'warning', note: 'note' } as const;

/** The findings, and the checks that none of them stands for. */
export function itemsOf({ checks, findings, runs }: Overview, mainFile?: string): [Item[], Item[]] {
  const untold = new Set(checks.filter(({ finding }) => finding.verdict === 'violated').map(({ name }) => name));
  const item = (found: Finding, run: Trace | undefined): Item => ({
    title: found.title,
    level: LEVELS[found.severity],
    kind: found.kind,
    check: untold.delete(found.kind) ? found.kind : undefined,
    place: found.file === mainFile ? undefined : `${found.file}, line ${found.line}`,
    disagreeing: found.disagreeing,
    finding: { verdict: 'violated', message: found.message, elements: found.elements, run },
  });
  const causes = findings.map((found, index) => item(found, runs[index]?.[0]));
  const problems = causes.map((cause, index) => ({
    ...cause,
    consequences: findings[index]?.consequences.map((found, at) => item(found, runs[index]?.[at + 1])) ?? [],
  }));
  const others = checks
    .filter(({ name, finding }) => finding.verdict !== 'violated' || untold.has(name))
    .map(({ name, title, finding }) => ({
      title,
      level: finding.verdict,
      check: name,
      finding,
    }));
  const isSure = ({ level }: Item): number => Number(level === 'holds');
  const isFirst = ({ check }: Item): number => Number(check === 'completes');
  return [problems, others.toSorted((a, b) => isSure(a) - isSure(b) || isFirst(b) - isFirst(a))];
}

export function withConsequences(item: Item): Item[] {
  return [item, ...(item.consequences ?? [])];
}

/** The problems that the diagram marks. */
export const marked = signal<readonly Item[]>([]);

/** The one that the user points at, in the panel or on the diagram. */
export const focused = signal<Item | undefined>(undefined);
