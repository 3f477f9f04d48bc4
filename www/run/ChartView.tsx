/** The timeline as a message sequence chart. Pointing at a box marks its element, and the other way round. */

import type { Point } from 'diagram-js/lib/util/Types';
import { type JSX, render } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Chart } from '../../pkg/faultline';
import { serialize } from '../base/xml';
import { columnToFit, HEAD_HEIGHT, lifelineX, USUAL_COLUMN } from '../chart/layout';
import { SequenceChart } from '../chart/SequenceChart';
import { FONT, Heads, Lifelines, ON_PAPER, ON_SCREEN } from '../chart/shapes';
import { download } from '../store/download';
import { baseName } from '../store/names';
import { useLatest } from '../store/useLatest';
import { hovered, selected } from '../store/view';
import { classes } from '../ui/classes';
import { Icon } from '../ui/Icon';
import { useWidth } from '../ui/useWidth';
import { scaleToFit } from '../ui/zoom';
import { seek } from './actions';
import { ChartRows, ROW_HEIGHT, rowY, STEP_BOX } from './ChartRows';
import { line, run, stepper } from './state';

/** Only the rows near the window are drawn. Which those are changes in jumps, so that most scrolling draws nothing. */
const ROWS_DRAWN = 80;
const ROWS_PER_JUMP = 10;

/** Leaves room for an arrow between two boxes. */
const NARROWEST_COLUMN = STEP_BOX.width + 24;

function saveAsSvg(chart: Chart): void {
  const columns = { lifelines: chart.lifelines, column: USUAL_COLUMN, palette: ON_PAPER };
  const width = Math.max(1, chart.lifelines.length) * USUAL_COLUMN;
  const bottom = rowY(chart.rows.length);
  const height = HEAD_HEIGHT + bottom;
  const holder = document.createElement('div');
  render(
    <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`} {...FONT}>
      <rect width={width} height={height} fill={ON_PAPER.ground} />
      <Heads {...columns} />
      <g transform={`translate(0 ${HEAD_HEIGHT})`}>
        <Lifelines {...columns} top={0} bottom={bottom} />
        <ChartRows chart={chart} column={USUAL_COLUMN} palette={ON_PAPER} />
      </g>
    </svg>,
    holder,
  );
  download(`${baseName()}.sequence.svg`, serialize(holder.firstChild as Node), 'image/svg+xml');
}

/** Brings a point to the middle of the window, along each axis on which it is out of sight. */
function scrollToShow(box: HTMLElement, { x, y }: Point): void {
  const bottom = y + 2 * ROW_HEIGHT + HEAD_HEIGHT;
  if (y < box.scrollTop || bottom > box.scrollTop + box.clientHeight) box.scrollTop = y - box.clientHeight / 2;
  if (x < box.scrollLeft || x > box.scrollLeft + box.clientWidth) box.scrollLeft = x - box.clientWidth / 2;
}

function RunChart({ chart }: { chart: Chart }): JSX.Element {
  const { lifelines, rows } = chart;
  const scroller = useRef<HTMLDivElement>(null);
  const room = useWidth(scroller);
  const column = columnToFit(room, lifelines.length, NARROWEST_COLUMN);
  const scale = scaleToFit(room, lifelines.length * column);

  const [firstDrawn, setFirstDrawn] = useState(0);
  const followScrolling = (scrollTop: number): void => {
    const jumps = Math.floor(scrollTop / (ROW_HEIGHT * scale) / ROWS_PER_JUMP);
    setFirstDrawn(Math.max(0, jumps - 1) * ROWS_PER_JUMP);
  };

  const showRow = (index: number): void => {
    const row = rows[index];
    if (!scroller.current || !row) return;
    scrollToShow(scroller.current, { x: lifelineX(row.lifeline, column) * scale, y: index * ROW_HEIGHT * scale });
  };
  const position = run.value?.position ?? 0;
  const current = rows.findLastIndex(({ step }) => step <= position);
  useLayoutEffect(() => showRow(Math.max(0, current)), [current, scale]);
  useLayoutEffect(() => showRow(rows.findIndex(({ element }) => element === selected.value)), [selected.value]);

  const pointed = [hovered.value, selected.value];
  const classOf = (row: number): string =>
    classes({ current: row === current, future: row > current, pointed: pointed.includes(rows[row]?.element) });
  return (
    <SequenceChart
      scroller={scroller}
      lifelines={lifelines}
      column={column}
      scale={scale}
      height={rowY(rows.length)}
      onPick={({ step }) => seek(Number(step))}
      onScroll={followScrolling}
    >
      <ChartRows
        chart={chart}
        column={column}
        palette={ON_SCREEN}
        start={firstDrawn}
        end={firstDrawn + ROWS_DRAWN}
        classOf={classOf}
      />
    </SequenceChart>
  );
}

export function ChartView(): JSX.Element | null {
  const current = line.value;
  const chart = useLatest(current && (() => stepper.call('chart', current.run())), [current]);
  if (!chart) return null;
  if (!chart.rows.length) return <p class="chart empty muted">Take some steps, and they are drawn here.</p>;
  return (
    <>
      <RunChart chart={chart} />
      <button type="button" class="small chart-save" onClick={() => saveAsSvg(chart)}>
        <Icon name="download" /> Save as SVG
      </button>
    </>
  );
}
