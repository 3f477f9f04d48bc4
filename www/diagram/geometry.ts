/** Points on shapes and flows, in the diagram's coordinates. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import type { Bounds } from './moddle';

export const routeOf = (element: Element): Point[] | undefined => element.waypoints as Point[] | undefined;

export const boundsOf = (shape: object): Bounds => shape as Bounds;

/** An event or a gateway: its name stands beside it. */
export const isSymbol = (shape: Element): boolean => /Event|Gateway/.test(shape.type);

export function lengthOf(route: readonly Point[]): number {
  return route.reduce((sum, to, index) => sum + distance(route[index - 1] ?? to, to), 0);
}

const distance = (from: Point, to: Point): number => Math.hypot(to.x - from.x, to.y - from.y);

export function pointAlong(route: readonly Point[], length: number): Point {
  let [from = { x: 0, y: 0 }] = route;
  for (const to of route) {
    const segment = distance(from, to);
    if (segment > length) {
      return { x: from.x + ((to.x - from.x) * length) / segment, y: from.y + ((to.y - from.y) * length) / segment };
    }
    length -= segment;
    from = to;
  }
  return from;
}

/** On a shape, a corner or the middle of an edge. On a flow, the left is where it has parted from its siblings, and the right near its end. */
export type Corner = 'top-left' | 'top' | 'top-right' | 'middle' | 'bottom-left' | 'bottom' | 'bottom-right';

/** Where a name stands above its shape, the pins of the top corners and those of the bottom ones change places. */
export function freeCorner(element: Element, corner: Corner): Corner {
  const label = isSymbol(element) && element.label && boundsOf(element.label);
  if (!label || label.y + label.height > boundsOf(element).y + 4) return corner;
  return corner.replace(/^(top|bottom)-/, (side) => (side === 'top-' ? 'bottom-' : 'top-')) as Corner;
}

export function anchorOf(element: Element, corner: Corner): Point {
  const side = corner.endsWith('left') ? -1 : Number(corner.endsWith('right'));
  const route = routeOf(element);
  if (route) {
    const half = lengthOf(route) / 2;
    // A message often arrives through the name of its event.
    const gap = element.type === 'bpmn:MessageFlow' ? 70 : 26;
    return side < 0 ? parting(element, route) : pointAlong(route, half + side * Math.max(0, half - gap));
  }
  const { x, y, width, height } = boundsOf(element);
  // The corners of a circle's or a diamond's box are empty.
  const inset = side && isSymbol(element) ? 0.78 : 1;
  const vertical = corner.startsWith('top') ? -1 : Number(corner !== 'middle');
  return { x: x + (width / 2) * (1 + side * inset), y: y + (height / 2) * (1 + vertical * inset) };
}

function distanceToRoute(point: Point, route: readonly Point[]): number {
  const toSegment = (to: Point, index: number): number => {
    const from = route[index - 1] ?? to;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const share = Math.max(
      0,
      Math.min(1, ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy) || 0),
    );
    return distance(point, { x: from.x + share * dx, y: from.y + share * dy });
  };
  return Math.min(...route.map(toSegment));
}

const CLEARANCE = 24;
const partings = new WeakMap<Element, Point>();

/** Flows that leave one gateway often start on the same line, where a pin would not tell which it belongs to. */
function parting(flow: Element, route: readonly Point[]): Point {
  const known = partings.get(flow);
  if (known) return known;
  const siblings = ((flow.source as Element | undefined)?.outgoing ?? []).filter((other) => other.id !== flow.id);
  const isShared = (point: Point): boolean =>
    siblings.some((other) => distanceToRoute(point, other.waypoints) < CLEARANCE);
  const last = Math.max(lengthOf(route) / 2, lengthOf(route) - CLEARANCE);
  let length = CLEARANCE + 6;
  while (length < last && isShared(pointAlong(route, length))) length += CLEARANCE / 2;
  const point = pointAlong(route, Math.min(length, last));
  partings.set(flow, point);
  return point;
}
