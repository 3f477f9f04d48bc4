/** A message sequence chart as SVG. Colors are attributes, so that a saved copy needs no style sheet. */

import type { JSX } from 'preact';
import type { Chart, ChartArrow } from '../../pkg/faultline';

export const SIZE = { column: 200, row: 46, head: 44, box: 136 };
const LETTERS = 22;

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

/** With `column`, the lifelines are that far apart. */
export type SpacedChart = Chart & { column?: number };

/** Lifelines move together, down to `least`, before a chart has to shrink. */
export const columnToFit = (room: number, lifelines: number, least: number): number =>
  Math.max(least, Math.min(SIZE.column, room / lifelines));

export const x = ({ column = SIZE.column }: { column?: number }, lifeline: number): number => (lifeline + 0.5) * column;
const y = (row: number): number => (row + 0.75) * SIZE.row;

export const widthOf = (chart: SpacedChart): number =>
  Math.max(1, chart.lifelines.length) * (chart.column ?? SIZE.column);
export const heightOf = (chart: Chart): number => y(chart.rows.length);

/** Up to two lines, broken at a space. The whole text is in the tooltip. */
function Label({
  text,
  at: [left, top],
  ...rest
}: {
  text: string;
  at: [number, number];
  fill: string;
  'font-weight'?: number;
}): JSX.Element {
  const space = text.lastIndexOf(' ', LETTERS);
  const cut = text.length <= LETTERS ? text.length : space > 0 ? space : LETTERS;
  const second = text.slice(cut).trim();
  const lines = [text.slice(0, cut), second.length > LETTERS ? `${second.slice(0, LETTERS - 1)}…` : second].filter(
    Boolean,
  );
  return (
    <text text-anchor="middle" {...rest}>
      {lines.map((line, index) => (
        <tspan x={left} y={top + 4 + (index - (lines.length - 1) / 2) * 13}>
          {line}
        </tspan>
      ))}
    </text>
  );
}

export function Heads({ chart, palette }: { chart: SpacedChart; palette: Palette }): JSX.Element {
  return (
    <>
      {chart.lifelines.map((name, index) => (
        <g>
          <title>{name}</title>
          <Label text={name} at={[x(chart, index), SIZE.head / 2]} fill={palette.text} font-weight={700} />
        </g>
      ))}
    </>
  );
}

function Arrow({ arrow, chart, palette }: { arrow: ChartArrow; chart: SpacedChart; palette: Palette }): JSX.Element {
  const side = arrow.to < arrow.from ? -1 : 1;
  const edge = (lifeline: number, row: number, towards: number): number =>
    x(chart, lifeline) + (chart.rows[row]?.lifeline === lifeline ? (towards * SIZE.box) / 2 : 0);
  const landing = arrow.received ?? arrow.sent;
  const isLoop = arrow.from === arrow.to;
  const [x1, y1] = [edge(arrow.from, arrow.sent, side), y(arrow.sent)];
  const [x2, y2] = [edge(arrow.to, landing, isLoop ? side : -side), y(landing)];
  const bend = isLoop ? x1 + 12 : x2 - side * 16;
  const back = isLoop ? 6 : -side * 6;
  return (
    <g class="arrow" data-element={arrow.element} data-step={chart.rows[arrow.sent]?.step}>
      <title>{arrow.received === undefined ? `${arrow.text} (not received)` : arrow.text}</title>
      <path
        d={`M${x1} ${y1}H${bend}V${y2}H${x2}`}
        fill="none"
        stroke={palette.accent}
        stroke-width="1.5"
        stroke-dasharray={arrow.received === undefined ? '3 3' : undefined}
      />
      <path d={`M${x2} ${y2}l${back} -4v8z`} fill={palette.accent} />
      <text
        x={x1 + side * 4}
        y={y1 - 6}
        text-anchor={side > 0 ? 'start' : 'end'}
        font-size="11"
        fill={palette.accent}
        stroke={palette.ground}
        stroke-width="3"
        paint-order="stroke"
      >
        {arrow.text.length > LETTERS ? `${arrow.text.slice(0, LETTERS - 1)}…` : arrow.text}
      </text>
    </g>
  );
}

interface BodyProps {
  chart: SpacedChart;
  palette: Palette;
  /** The rows to draw, the last excluded. */
  window: [number, number];
  classOf?: (row: number) => string;
}

export function Body({ chart, palette, window: [first, last], classOf }: BodyProps): JSX.Element {
  return (
    <>
      {chart.lifelines.map((_, index) => (
        <path d={`M${x(chart, index)} ${Math.max(0, y(first - 1))}V${y(last)}`} stroke={palette.line} />
      ))}
      {chart.rows.slice(first, last).map((row, index) => (
        <g
          key={first + index}
          class={`box ${classOf?.(first + index) ?? ''}`}
          data-element={row.element}
          data-step={row.step}
        >
          <title>{`Step ${row.step}: ${row.text}`}</title>
          <rect
            x={x(chart, row.lifeline) - SIZE.box / 2}
            y={y(first + index) - 17}
            width={SIZE.box}
            height={34}
            rx={row.isEvent ? 17 : 5}
            fill={row.isEvent ? palette.ground : palette.box}
            stroke={palette.line}
          />
          <Label text={row.text} at={[x(chart, row.lifeline), y(first + index)]} fill={palette.text} />
        </g>
      ))}
      {chart.arrows
        .filter(({ sent, received }) => sent < last && (received ?? sent) >= first)
        .map((arrow) => (
          <Arrow arrow={arrow} chart={chart} palette={palette} />
        ))}
    </>
  );
}
