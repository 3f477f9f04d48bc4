/** The timeline as a message sequence chart. Pointing at a box marks its element, and the other way round. */

import { type JSX, render } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Chart } from '../../pkg/faultline';
import '../chart/chart.css';
import { Body, columnToFit, Heads, heightOf, ON_PAPER, ON_SCREEN, SIZE, widthOf, x } from '../chart/Drawing';
import { reveal } from '../diagram/diagram';
import { complain } from '../store/alerts';
import { download } from '../store/download';
import { baseName } from '../store/model';
import { selected } from '../store/view';
import { Icon } from '../ui/Icon';
import { scaleToFit, useWidth } from '../ui/useWidth';
import { seek } from './actions';
import { hovered } from './RunLayer';
import { line, run, stepper } from './state';

/** Only the rows near the window are drawn. */
const ROWS_DRAWN = 80;
const FONT = { 'font-family': 'Arial, sans-serif', 'font-size': 12 };

function save(chart: Chart): void {
  const [width, height, holder] = [widthOf(chart), heightOf(chart) + SIZE.head, document.createElement('div')];
  render(
    <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`} {...FONT}>
      <rect width={width} height={height} fill={ON_PAPER.ground} />
      <Heads chart={chart} palette={ON_PAPER} />
      <g transform={`translate(0 ${SIZE.head})`}>
        <Body chart={chart} palette={ON_PAPER} window={[0, chart.rows.length]} />
      </g>
    </svg>,
    holder,
  );
  download(
    `${baseName()}.sequence.svg`,
    new XMLSerializer().serializeToString(holder.firstChild as Node),
    'image/svg+xml',
  );
}

function useChart(): Chart | undefined {
  const [chart, setChart] = useState<Chart>();
  const current = line.value;
  useEffect(() => {
    let isCurrent = true;
    if (current) stepper.call('chart', current.run()).then((drawn) => isCurrent && setChart(drawn), complain);
    else setChart(undefined);
    return () => void (isCurrent = false);
  }, [current]);
  return chart;
}

const partAt = (event: Event): DOMStringMap | undefined =>
  (event.target as Element).closest<SVGElement>('[data-element]')?.dataset;

function Scroller({ chart: given }: { chart: Chart }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(0);
  const position = run.value?.position ?? 0;
  const current = given.rows.findLastIndex(({ step }) => step <= position);
  const pointed = [hovered.value, selected.value];

  const room = useWidth(scroller);
  const chart = { ...given, column: columnToFit(room, given.lifelines.length, SIZE.box + 24) };
  const scale = scaleToFit(room, widthOf(chart));
  const sized = (height: number): object => ({
    width: widthOf(chart) * scale,
    height: height * scale,
    viewBox: `0 0 ${widthOf(chart)} ${height}`,
    ...FONT,
  });

  const show = (row: number): void => {
    const [box, top] = [scroller.current, row * SIZE.row * scale];
    if (box && row >= 0 && (top < box.scrollTop || top + 2 * SIZE.row + SIZE.head > box.scrollTop + box.clientHeight)) {
      box.scrollTop = top - box.clientHeight / 2;
    }
    const left = x(chart, chart.rows[row]?.lifeline ?? 0) * scale;
    if (box && row >= 0 && (left < box.scrollLeft || left > box.scrollLeft + box.clientWidth))
      box.scrollLeft = left - box.clientWidth / 2;
  };
  useLayoutEffect(() => show(Math.max(0, current)), [current, scale]);
  useLayoutEffect(() => show(chart.rows.findIndex(({ element }) => element === selected.value)), [selected.value]);

  const classOf = (row: number): string =>
    [row === current && 'current', row > current && 'future', pointed.includes(chart.rows[row]?.element) && 'pointed']
      .filter(Boolean)
      .join(' ');
  const onClick = (event: Event): void => {
    const { step, element } = partAt(event) ?? {};
    if (!element) return;
    seek(Number(step));
    reveal([element]);
  };
  return (
    <div
      ref={scroller}
      class="chart"
      tabIndex={0}
      onScroll={({ currentTarget }) =>
        setFirst(Math.max(0, Math.floor(currentTarget.scrollTop / (SIZE.row * scale) / 10) * 10 - 10))
      }
    >
      <svg class="heads" {...sized(SIZE.head)}>
        <Heads chart={chart} palette={ON_SCREEN} />
      </svg>
      <svg
        {...sized(heightOf(chart))}
        onClick={onClick}
        onPointerOver={(event) => (hovered.value = partAt(event)?.element)}
        onPointerLeave={() => (hovered.value = undefined)}
      >
        <Body
          chart={chart}
          palette={ON_SCREEN}
          window={[first, Math.min(chart.rows.length, first + ROWS_DRAWN)]}
          classOf={classOf}
        />
      </svg>
    </div>
  );
}

export function ChartView(): JSX.Element | null {
  const chart = useChart();
  if (!chart) return null;
  if (!chart.rows.length) return <p class="chart empty muted">Take some steps, and they are drawn here.</p>;
  return (
    <>
      <Scroller chart={chart} />
      <button type="button" class="small chart-save" onClick={() => save(chart)}>
        <Icon name="download" /> Save as SVG
      </button>
    </>
  );
}
