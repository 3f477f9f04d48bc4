/** The measures of a message sequence chart, in pixels. A *lifeline* is the vertical line of one party. */

import { clamp } from '../base/numbers';
import { shortened } from '../base/text';

/** The height of the names above the lifelines. */
export const HEAD_HEIGHT = 44;

/** The distance of two lifelines, where there is room. */
export const USUAL_COLUMN = 200;

/** The most characters in one line of a label. */
export const LINE_LENGTH = 22;

/** Lifelines move together, down to `least`, before a chart has to shrink. */
export const columnToFit = (room: number, lifelines: number, least: number): number =>
  clamp(room / lifelines, least, USUAL_COLUMN);

/** Each lifeline stands in the middle of its column. */
export const lifelineX = (lifeline: number, column: number): number => (lifeline + 0.5) * column;

/** Up to two lines, broken at a space if there is one. What does not fit is cut. */
export function labelLines(text: string): string[] {
  if (text.length <= LINE_LENGTH) return text ? [text] : [];
  const space = text.lastIndexOf(' ', LINE_LENGTH);
  const cut = space > 0 ? space : LINE_LENGTH;
  const rest = text.slice(cut).trim();
  return rest ? [text.slice(0, cut), shortened(rest, LINE_LENGTH)] : [text.slice(0, cut)];
}
