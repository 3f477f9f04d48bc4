import type { ComponentChildren, JSX, RefObject } from 'preact';
import { reveal } from '../diagram/main';
import { hovered } from '../store/view';
import './chart.css';
import { HEAD_HEIGHT } from './layout';
import { type Columns, FONT, Heads, Lifelines, ON_SCREEN } from './shapes';

interface SequenceChartProps extends Columns {
  /** Gets the element that scrolls, whose width decides `column` and `scale`. */
  scroller: RefObject<HTMLDivElement | null>;
  scale: number;
  /** Of the rows, before scaling. */
  height: number;
  /** Room at the left of the first column. */
  margin?: number;
  /** Gets the data attributes of a clicked row or arrow. */
  onPick?: (data: DOMStringMap) => void;
  onScroll?: (scrollTop: number) => void;
  /** The rows and arrows. Each with a `data-element` stands for that element of the model. */
  children: ComponentChildren;
}

const dataAt = ({ target }: Event): DOMStringMap | undefined =>
  (target as Element).closest<SVGElement>('[data-element]')?.dataset;

/** A message sequence chart that scrolls under the names of its parties, and is tied to the main diagram. */
export function SequenceChart(props: SequenceChartProps): JSX.Element {
  const { lifelines, column, scroller, scale, height, margin = 0, onPick, onScroll, children } = props;
  const width = Math.max(1, lifelines.length) * column + margin;
  const sized = (unscaledHeight: number): object => ({
    width: width * scale,
    height: unscaledHeight * scale,
    viewBox: `${-margin} 0 ${width} ${unscaledHeight}`,
    ...FONT,
  });
  const pick = (event: Event): void => {
    const data = dataAt(event);
    if (!data?.element) return;
    onPick?.(data);
    reveal([data.element]);
  };
  return (
    <div
      ref={scroller}
      class="chart"
      tabIndex={0}
      onScroll={({ currentTarget }) => onScroll?.(currentTarget.scrollTop)}
    >
      <svg class="heads" {...sized(HEAD_HEIGHT)}>
        <Heads lifelines={lifelines} column={column} palette={ON_SCREEN} />
      </svg>
      <svg
        {...sized(height)}
        onClick={pick}
        onPointerOver={(event) => (hovered.value = dataAt(event)?.element)}
        onPointerLeave={() => (hovered.value = undefined)}
      >
        <Lifelines lifelines={lifelines} column={column} top={0} bottom={height} palette={ON_SCREEN} />
        {children}
      </svg>
    </div>
  );
}
