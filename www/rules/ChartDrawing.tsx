/** A rule's chart as a picture: a lifeline for each pool or lane, and an arrow or a box for each message. */

import type { Point } from 'diagram-js/lib/util/Types';
import type { JSX } from 'preact';
import type { ChartItem, Constraint, MessageKind, Route } from '../../pkg/faultline';
import { clamp } from '../base/numbers';
import { shortened } from '../base/text';
import { lifelineX } from '../chart/layout';
import { type Columns, Lifelines, ON_SCREEN } from '../chart/shapes';
import type { Message } from './ChartMessage';
import { shownName } from './Names';

const WIDTH = 320;
const HEIGHTS = { heads: 28, message: 34, note: 14, frameTitle: 12 };
/** Around and between the branches of a frame. */
const GAP = 4;
/** A guess at the width of a letter, and the room that a text leaves at each side of the picture. */
const LETTER_WIDTH = 6;
const TEXT_MARGIN = 12;
const ARROW_HEAD = 7;

/** The letters by which the notation of Property Sequence Charts tells the kinds of messages. */
const PREFIXES: Record<MessageKind, string> = { regular: 'e', required: 'r', fail: 'f' };

const clipped = (text: string, width: number): string => shortened(text, Math.floor(width / LETTER_WIDTH));

const anyOf = (names: readonly string[]): string => names.map(shownName).join(' or ');

/** A task stays on its lifeline, and is a small box there. */
function messagePath(from: number, to: number, y: number): string {
  if (from === to) return `M${from - 9} ${y - 4}h18v8h-18z`;
  const back = from < to ? -ARROW_HEAD : ARROW_HEAD;
  return `M${from} ${y}H${to}m${back} -4l${-back} 4l${back} 4`;
}

/** Lays the chart out from the top down. */
class Layout implements Columns {
  readonly lifelines: readonly string[];
  readonly column: number;
  readonly shapes: JSX.Element[] = [];
  /** The bottom of what is laid out so far. */
  y = HEIGHTS.heads;

  constructor(private readonly routes: readonly Route[]) {
    this.lifelines = [...new Set(routes.flatMap(({ from, to }) => [from, to]))];
    this.column = WIDTH / Math.max(1, this.lifelines.length);
  }

  /** `inset` is how far from the sides of the picture a frame among them stands. */
  addItems(items: readonly ChartItem[], inset: number): void {
    for (const item of items) {
      if (item.type === 'message') this.addMessage(item);
      else if (item.type === 'loop') this.addFrame(`loop ${item.least}..${item.most}`, [item.body], inset);
      else this.addFrame(item.type, item.branches, inset);
    }
  }

  /** A message whose route is not known yet stands on the first lifeline. */
  private xOf(lifeline = ''): number {
    return lifelineX(Math.max(0, this.lifelines.indexOf(lifeline)), this.column);
  }

  /** A text near the point that stays inside the picture. */
  private addLabel(text: string, { x, y }: Point, className: string): void {
    const shown = clipped(text, WIDTH - 2 * TEXT_MARGIN);
    const reach = (shown.length * LETTER_WIDTH) / 2 + TEXT_MARGIN;
    this.shapes.push(
      <text class={className} x={clamp(x, reach, WIDTH - reach)} y={y}>
        {shown}
      </text>,
    );
  }

  private addNotes(constraints: readonly Constraint[], x: number): void {
    for (const { wanted, chain } of constraints) {
      this.y += HEIGHTS.note;
      this.addLabel(`${wanted ? 'with' : 'without'} ${chain.map(anyOf).join(', then ')}`, { x, y: this.y }, 'note');
    }
  }

  private addMessage({ kind, strict, names, constraints }: Message): void {
    const route = this.routes.find(({ name }) => name === names[0]);
    const from = this.xOf(route?.from);
    const to = this.xOf(route?.to);
    const middle = (from + to) / 2;
    const before = constraints.filter(({ after }) => !after);
    const after = constraints.filter(({ after }) => after);
    this.addNotes(before, middle);
    const y = this.y + HEIGHTS.message - 2 * GAP;
    this.shapes.push(<path class={`arrow ${kind}`} d={messagePath(from, to, y)} />);
    if (strict) this.shapes.push(<path class="strict" d={`M${from} ${this.y - 6}V${y - GAP}`} />);
    this.addLabel(`${PREFIXES[kind]}: ${anyOf(names)}`, { x: middle, y: y - 2 * GAP }, kind);
    this.y += HEIGHTS.message;
    this.addNotes(after, middle);
  }

  private addFrame(title: string, branches: readonly ChartItem[][], inset: number): void {
    const top = this.y + GAP;
    this.y = top + HEIGHTS.frameTitle;
    for (const [index, branch] of branches.entries()) {
      if (index > 0) {
        this.y += GAP;
        this.shapes.push(<path class="divider" d={`M${inset} ${this.y}H${WIDTH - inset}`} />);
      }
      this.addItems(branch, inset + GAP);
      this.y += GAP;
    }
    this.shapes.push(
      <rect x={inset} y={top} width={Math.max(0, WIDTH - 2 * inset)} height={this.y - top} />,
      <text class="frame-title" x={inset + 5} y={top + 13}>
        {title}
      </text>,
    );
    this.y += GAP / 2;
  }
}

export function ChartDrawing(props: { items: readonly ChartItem[]; routes: readonly Route[] }): JSX.Element {
  const layout = new Layout(props.routes);
  layout.addItems(props.items, GAP / 2);
  const { lifelines, column, y: bottom } = layout;
  return (
    <svg class="rule-chart" viewBox={`0 0 ${WIDTH} ${bottom + 6}`} role="img" aria-label="The chart">
      <Lifelines lifelines={lifelines} column={column} top={22} bottom={bottom + GAP} palette={ON_SCREEN} />
      {lifelines.map((name, index) => (
        <text class="party" x={lifelineX(index, column)} y={16}>
          {clipped(name, column - 10)}
        </text>
      ))}
      {layout.shapes}
    </svg>
  );
}
