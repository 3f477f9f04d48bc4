/** Points on shapes and flows, in the diagram's coordinates. A *route* is the line of a flow, given by its bends. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import { clamp } from '../base/numbers';
import type { Bounds } from './moddle';

export const routeOf = (element: Element): Point[] | undefined => element.waypoints as Point[] | undefined;

export const boundsOf = (shape: object): Bounds => shape as Bounds;

/** An event or a gateway: its name stands beside it. */
export const isSymbol = (shape: Element): boolean => /Event|Gateway/.test(shape.type);

const distance = (from: Point, to: Point): number => Math.hypot(to.x - from.x, to.y - from.y);

export function lengthOf(route: readonly Point[]): number {
  return route.reduce((sum, to, index) => sum + distance(route[index - 1] ?? to, to), 0);
}

/** The point at this `length` from the start, or the end of a shorter route. */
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

/** A point of a box. `right` and `down` run from -1 at one edge, through 0 in the middle, to 1 at the other. */
export function pointIn({ x, y, width, height }: Bounds, right: number, down: number): Point {
  return { x: x + (width * (1 + right)) / 2, y: y + (height * (1 + down)) / 2 };
}

const CORNERS = {
  'top-left': { right: -1, down: -1 },
  top: { right: 0, down: -1 },
  'top-right': { right: 1, down: -1 },
  middle: { right: 0, down: 0 },
  'bottom-left': { right: -1, down: 1 },
  bottom: { right: 0, down: 1 },
  'bottom-right': { right: 1, down: 1 },
};

/**
 * On a shape, a corner or the middle of an edge. On a flow, the left is where it has parted from the other flows of
 * its source, and the right is near its end.
 */
export type Corner = keyof typeof CORNERS;

/** A label may reach this far into its shape and still stand above it. */
const LABEL_OVERLAP = 4;

/** Where a name stands above its shape, the pins of the top corners and those of the bottom ones change places. */
export function freeCorner(element: Element, corner: Corner): Corner {
  const label = isSymbol(element) && element.label && boundsOf(element.label);
  if (!label || label.y + label.height > boundsOf(element).y + LABEL_OVERLAP) return corner;
  return corner.replace(/^(top|bottom)-/, (side) => (side === 'top-' ? 'bottom-' : 'top-')) as Corner;
}

/** How far a pin stays from the end of a flow. A message often arrives through the name of its event. */
const GAP_AT_END = { sequenceFlow: 26, messageFlow: 70 };

/** The corners of a circle's or a diamond's box are empty, so pins go only this share of the way there. */
const SYMBOL_REACH = 0.78;

/** How far along a flow the pin of a corner that is not a left one lies. */
export function anchorLength(flow: Element, route: readonly Point[], corner: Corner): number {
  const length = lengthOf(route);
  const gap = flow.type === 'bpmn:MessageFlow' ? GAP_AT_END.messageFlow : GAP_AT_END.sequenceFlow;
  return CORNERS[corner].right > 0 ? Math.max(length / 2, length - gap) : length / 2;
}

export function anchorOf(element: Element, corner: Corner): Point {
  const { right, down } = CORNERS[corner];
  const route = routeOf(element);
  if (route) return right < 0 ? partingPoint(element, route) : pointAlong(route, anchorLength(element, route, corner));
  const reach = right && isSymbol(element) ? SYMBOL_REACH : 1;
  return pointIn(boundsOf(element), right * reach, down * reach);
}

function distanceToSegment(point: Point, from: Point, to: Point): number {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const projection = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy);
  // A segment without length gives NaN.
  const share = clamp(projection || 0, 0, 1);
  return distance(point, { x: from.x + share * dx, y: from.y + share * dy });
}

function distanceToRoute(point: Point, route: readonly Point[]): number {
  return Math.min(...route.map((to, index) => distanceToSegment(point, route[index - 1] ?? to, to)));
}

/** The room between a flow's pin and the other flows, and how far from the start the search for such a spot begins. */
const CLEARANCE = 24;
const FIRST_PARTING = 30;

const partingPoints = new WeakMap<Element, Point>();

/** Flows that leave one gateway often start on the same line, where a pin would not tell which it belongs to. */
function partingPoint(flow: Element, route: readonly Point[]): Point {
  const known = partingPoints.get(flow);
  if (known) return known;
  const siblings = ((flow.source as Element | undefined)?.outgoing ?? []).filter((other) => other.id !== flow.id);
  const isShared = (point: Point): boolean =>
    siblings.some((other) => distanceToRoute(point, other.waypoints) < CLEARANCE);
  const last = Math.max(lengthOf(route) / 2, lengthOf(route) - CLEARANCE);
  let length = FIRST_PARTING;
  while (length < last && isShared(pointAlong(route, length))) length += CLEARANCE / 2;
  const point = pointAlong(route, Math.min(length, last));
  partingPoints.set(flow, point);
  return point;
}
