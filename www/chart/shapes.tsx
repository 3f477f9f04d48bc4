/** What all sequence charts are drawn from. Colors are attributes, so that a saved copy needs no style sheet. */

import type { Point } from 'diagram-js/lib/util/Types';
import type { JSX } from 'preact';
import { HEAD_HEIGHT, labelLines, lifelineX } from './layout';

export interface Palette {
  ground: string;
  text: string;
  line: string;
  box: string;
  accent: string;
}

export const ON_PAPER: Palette = {
  ground: '#ffffff',
  text: '#1b2130',
  line: '#8a94a6',
  box: '#e8eefe',
  accent: '#2f5bd8',
};

export const ON_SCREEN: Palette = {
  ground: 'var(--surface)',
  text: 'var(--text)',
  line: 'var(--border-strong)',
  box: 'var(--accent-soft)',
  accent: 'var(--accent)',
};

export const FONT = { 'font-family': 'Arial, sans-serif', 'font-size': 12 };

const LINE_HEIGHT = 13;

/** From the middle of a line of text down to its baseline. */
export const TO_BASELINE = 4;

interface LabelProps extends Point {
  text: string;
  fill: string;
  'font-weight'?: number;
}

/** A text around a point. It may be cut, so its group should have the whole text as a tooltip. */
export function Label({ text, x, y, ...style }: LabelProps): JSX.Element {
  const lines = labelLines(text);
  const top = y + TO_BASELINE - ((lines.length - 1) * LINE_HEIGHT) / 2;
  return (
    <text text-anchor="middle" {...style}>
      {lines.map((line, index) => (
        <tspan x={x} y={top + index * LINE_HEIGHT}>
          {line}
        </tspan>
      ))}
    </text>
  );
}

/** The parties of a chart, and the distance of their lifelines. */
export interface Columns {
  readonly lifelines: readonly string[];
  readonly column: number;
}

export function Heads({ lifelines, column, palette }: Columns & { palette: Palette }): JSX.Element {
  return (
    <>
      {lifelines.map((name, index) => (
        <g>
          <title>{name}</title>
          <Label text={name} x={lifelineX(index, column)} y={HEAD_HEIGHT / 2} fill={palette.text} font-weight={700} />
        </g>
      ))}
    </>
  );
}

interface LifelinesProps extends Columns {
  top: number;
  bottom: number;
  palette: Palette;
}

export function Lifelines({ lifelines, column, top, bottom, palette }: LifelinesProps): JSX.Element {
  return (
    <>
      {lifelines.map((_, index) => (
        <path class="lifeline" d={`M${lifelineX(index, column)} ${top}V${bottom}`} stroke={palette.line} />
      ))}
    </>
  );
}

interface ArrowProps {
  /** The SVG path of its line. */
  line: string;
  tip: Point;
  /** From the tip to the base of the head: negative for an arrow that points right. */
  back: number;
  color: string;
  isDashed?: boolean;
}

export function Arrow({ line, tip, back, color, isDashed }: ArrowProps): JSX.Element {
  return (
    <>
      <path d={line} fill="none" stroke={color} stroke-width="1.5" stroke-dasharray={isDashed ? '3 3' : undefined} />
      <path d={`M${tip.x} ${tip.y}l${back} -4v8z`} fill={color} />
    </>
  );
}

/** The attributes of a text that stays readable where it crosses lines. */
export const haloOn = ({ ground }: Palette): object => ({ stroke: ground, 'stroke-width': 3, 'paint-order': 'stroke' });
