import type { JSX } from 'preact';
import { Icon } from './Icon';

const MARKS = {
  holds: { icon: 'check', tone: 'good', label: 'Passed' },
  violated: { icon: 'cross', tone: 'bad', label: 'Failed' },
  warning: { icon: 'warning', tone: 'warn', label: 'Warning' },
  unknown: { icon: 'question', tone: 'plain', label: 'Unknown' },
} as const;

export type Level = keyof typeof MARKS;

/** The CSS class that gives a box the color of a verdict. */
export const toneOf = (level: Level): string => MARKS[level].tone;

/** A verdict as a sign and a color. */
export function VerdictMark({ verdict }: { verdict: Level }): JSX.Element {
  const { icon, tone, label } = MARKS[verdict];
  return (
    <span class={`mark ${tone}`} role="img" aria-label={label} title={label}>
      <Icon name={icon} />
    </span>
  );
}
