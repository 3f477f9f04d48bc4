/** The steps of a run in a sequence chart: a box for each, and an arrow for each message. */

import type { Point } from 'diagram-js/lib/util/Types';
import type { JSX } from 'preact';
import type { Chart, ChartArrow, ChartRow } from '../../pkg/faultline';
import { shortened } from '../base/text';
import { lifelineX, LINE_LENGTH } from '../chart/layout';
import { Arrow, haloOn, Label, type Palette } from '../chart/shapes';

export const ROW_HEIGHT = 46;
export const STEP_BOX = { width: 136, height: 34, radius: 5 };

/** How far an arrow bends from its end, and the length of its head. */
const ARROW = { bendBeforeTarget: 16, bendOfLoop: 12, head: 6 };

/** The middle of a row. That of the row after the last is the chart's height. */
export const rowY = (row: number): number => (row + 0.75) * ROW_HEIGHT;

interface Drawing {
  chart: Chart;
  column: number;
  palette: Palette;
}

function MessageArrow({ arrow, chart, column, palette }: Drawing & { arrow: ChartArrow }): JSX.Element {
  const { from, to, sent, received, element, text } = arrow;
  const direction = to < from ? -1 : 1;
  const isLoop = from === to;
  // An arrow ends at the side of a step's box, or at the bare lifeline where the row has its box elsewhere.
  const endAt = (lifeline: number, row: number, side: number): Point => {
    const hasBox = chart.rows[row]?.lifeline === lifeline;
    return { x: lifelineX(lifeline, column) + (hasBox ? (side * STEP_BOX.width) / 2 : 0), y: rowY(row) };
  };
  const sideOfTip = isLoop ? direction : -direction;
  const tail = endAt(from, sent, direction);
  const tip = endAt(to, received ?? sent, sideOfTip);
  const bend = isLoop ? tail.x + ARROW.bendOfLoop : tip.x - direction * ARROW.bendBeforeTarget;
  return (
    <g class="arrow" data-element={element} data-step={chart.rows[sent]?.step}>
      <title>{received === undefined ? `${text} (not received)` : text}</title>
      <Arrow
        line={`M${tail.x} ${tail.y}H${bend}V${tip.y}H${tip.x}`}
        tip={tip}
        back={sideOfTip * ARROW.head}
        color={palette.accent}
        isDashed={received === undefined}
      />
      <text
        x={tail.x + direction * 4}
        y={tail.y - 6}
        text-anchor={direction > 0 ? 'start' : 'end'}
        font-size="11"
        fill={palette.accent}
        {...haloOn(palette)}
      >
        {shortened(text, LINE_LENGTH)}
      </text>
    </g>
  );
}

function StepBox({ row, center, palette }: { row: ChartRow; center: Point; palette: Palette }): JSX.Element {
  const { width, height, radius } = STEP_BOX;
  return (
    <>
      <title>{`Step ${row.step}: ${row.text}`}</title>
      <rect
        x={center.x - width / 2}
        y={center.y - height / 2}
        width={width}
        height={height}
        rx={row.isEvent ? height / 2 : radius}
        fill={row.isEvent ? palette.ground : palette.box}
        stroke={palette.line}
      />
      <Label text={row.text} {...center} fill={palette.text} />
    </>
  );
}

interface ChartRowsProps extends Drawing {
  /** The rows to draw, by default all. The one at `end` is left out. */
  start?: number;
  end?: number;
  classOf?: (row: number) => string;
}

export function ChartRows({ start = 0, end = Infinity, classOf, ...drawing }: ChartRowsProps): JSX.Element {
  const { chart, column, palette } = drawing;
  const arrows = chart.arrows.filter(({ sent, received }) => sent < end && (received ?? sent) >= start);
  return (
    <>
      {chart.rows.slice(start, end).map((row, offset) => {
        const index = start + offset;
        return (
          <g key={index} class={`box ${classOf?.(index) ?? ''}`} data-element={row.element} data-step={row.step}>
            <StepBox row={row} center={{ x: lifelineX(row.lifeline, column), y: rowY(index) }} palette={palette} />
          </g>
        );
      })}
      {arrows.map((arrow) => (
        <MessageArrow arrow={arrow} {...drawing} />
      ))}
    </>
  );
}
