/** What each color means, and the sign that says so without color. */

import type { ColorBasis, ColorReport, FaultyKind } from '../../pkg/faultline';
import { capitalized } from '../base/text';
import { OUTLOOKS } from '../run/outlooks';

export type Mark = 'red' | 'green' | 'mixed' | 'faulty';

export const SIGNS: Record<Mark, string> = { red: '✕', green: '✓', mixed: '±', faulty: '!' };

export function meanings(basis: ColorBasis): Record<Mark, string> {
  return {
    red: capitalized(OUTLOOKS[basis].red),
    green: capitalized(OUTLOOKS[basis].green),
    mixed: 'Depends on the run',
    faulty: basis === 'possibility' ? 'Deciding choice' : 'Faulty choice',
  };
}

/** What a faulty choice of each kind does. */
export function faultyKinds(basis: ColorBasis): Record<FaultyKind, string> {
  const [save, doom] = basis === 'possibility' ? ['keep it possible', 'rule it out'] : ['save the run', 'doom the run'];
  return {
    G: `can ${save}`,
    R: `can ${doom}`,
    GR: `must ${save} or ${doom}`,
    GRB: `can ${save}, ${doom}, or leave it open`,
  };
}

export type Colors = Pick<ColorReport, 'basis' | 'red' | 'green'> & Partial<ColorReport>;

interface Remark {
  readonly tone: string;
  readonly title: string;
  readonly text: string;
}

/** What the elements' colors do not show by themselves: that there are none, or that no choice matters. */
export function overallVerdict({ basis, start, unknown }: Colors): Remark | undefined {
  const isPossibility = basis === 'possibility';
  if (start === 'red' && isPossibility) return { tone: 'bad', title: 'No run can do it.', text: '' };
  if (start === 'red') return { tone: 'bad', title: 'Doomed from the start.', text: 'No choice can save a run.' };
  if (unknown) return { tone: 'plain', title: 'The colors are not known.', text: unknown };
  if (start !== 'green') return undefined;
  return {
    tone: 'good',
    title: '',
    text: isPossibility ? 'No choice rules it out.' : 'No choice can make a run go wrong.',
  };
}

/** The color of each element that has one. */
export function shadesOf(colors: Colors): Map<string, Mark> {
  const marks = ['red', 'green', 'mixed'] as const;
  return new Map(marks.flatMap((mark) => (colors[mark] ?? []).map((id) => [id, mark] as const)));
}

export function faultyIds(colors: Colors): string[] {
  return [...new Set(colors.faulty?.map(({ element }) => element))];
}
