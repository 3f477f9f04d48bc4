/**
 * Finds each sign a spot at its element where it hides the least: no label, no other sign and no button. This is
 * greedy label placement: each sign in turn takes the cheapest of a few candidate spots, and becomes an obstacle.
 */

import type { Element } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import { anchorOf, boundsOf, freeCorner, isSymbol, lengthOf, pointAlong, pointIn, routeOf } from './geometry';
import type { Bounds } from './moddle';

/** Half the side of a sign at its largest, in the diagram's units. */
const RADIUS = 14;

/** How bad it is to cover a unit of area of each. */
const WEIGHTS = { sign: 8, label: 4, button: 4, symbol: 0.4, move: 1, number: 0.4 };

/** What each step down the list of candidates costs, so that a trifle does not move a sign from its usual spot. */
const COST_OF_RANK = 6;

interface Obstacle extends Bounds {
  readonly weight: number;
}

function square({ x, y }: Point, radius: number): Bounds {
  return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
}

function inset({ x, y, width, height }: Bounds, by: number): Bounds {
  return { x: x + by, y: y + by, width: width - 2 * by, height: height - 2 * by };
}

function boxAround(points: readonly Point[]): Bounds {
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  const x = Math.min(...xs);
  const y = Math.min(...ys);
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

function overlap(a: Bounds, b: Bounds): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

/** Where bpmn-js hangs the arrow that opens a collapsed subprocess: below its right corner. */
const drillDownButton = ({ x, y, width, height }: Bounds): Bounds =>
  square({ x: x + width - 2, y: y + height + 17 }, 12);

/** Where bpmn-js draws the plus sign of a subprocess or a call. */
const plusMarker = ({ x, y, width, height }: Bounds): Bounds => square({ x: x + width / 2, y: y + height - 12 }, 10);

function obstaclesOf(element: Element): Obstacle[] {
  const found: Obstacle[] = [];
  const add = ({ x, y, width, height }: Bounds, weight: number): void => {
    found.push({ x, y, width, height, weight });
  };
  if (element.label) add(boundsOf(element.label), WEIGHTS.label);
  if (routeOf(element) || /Participant|Lane|Group/.test(element.type)) return found;
  const box = boundsOf(element);
  const isOpen = (element.children as Element[] | undefined)?.length && !element.collapsed;
  if (isSymbol(element)) add(inset(box, box.width / 6), WEIGHTS.symbol);
  else if (!isOpen) add(inset(box, RADIUS), WEIGHTS.label);
  if (element.collapsed) add(drillDownButton(box), WEIGHTS.button);
  if (/SubProcess|Call|Transaction/.test(element.type)) add(plusMarker(box), WEIGHTS.button);
  // Buttons and numbers come and go at these corners.
  add(square(anchorOf(element, freeCorner(element, 'top-left')), RADIUS), WEIGHTS.move);
  add(square(anchorOf(element, freeCorner(element, 'top-right')), RADIUS / 2), WEIGHTS.number);
  return found;
}

/** The candidates, each list with the best first. On a flow, they are shares of its length. */
const SPOTS_ON_FLOW = [0.5, 0.65, 0.35, 0.8, 0.2];

/** On an activity, they lie on its outline, as `pointIn` takes them. */
const SPOTS_ON_ACTIVITY = [
  { right: 1, down: 1 },
  { right: -1, down: 1 },
  { right: 1, down: -1 },
  { right: 0.4, down: 1 },
  { right: -0.4, down: 1 },
  { right: 0.4, down: -1 },
  { right: -0.3, down: -1 },
  { right: 1, down: 0.3 },
  { right: 1, down: -0.3 },
];

/** Around an event or a gateway, they lie on two rings, in multiples of its radius and clockwise from the right. */
const SPOTS_AROUND_SYMBOL = { radii: [1.3, 1.8], degrees: [45, 135, -45, 20, 160, -20, -90, 90, 0, 180, -135] };

function spotsAt(element: Element): Point[] {
  const route = routeOf(element);
  if (route) return SPOTS_ON_FLOW.map((share) => pointAlong(route, share * lengthOf(route)));
  const box = boundsOf(element);
  if (!isSymbol(element)) return SPOTS_ON_ACTIVITY.map(({ right, down }) => pointIn(box, right, down));
  const angles = SPOTS_AROUND_SYMBOL.degrees.map((degrees) => (degrees * Math.PI) / 180);
  return SPOTS_AROUND_SYMBOL.radii.flatMap((radius) =>
    angles.map((angle) => pointIn(box, radius * Math.cos(angle), radius * Math.sin(angle))),
  );
}

/** A function that gives the next sign its center. Those that are placed first get the better spots. */
export function placer(sheet: Iterable<Element>): (element: Element) => Point {
  const obstacles = [...sheet].flatMap(obstaclesOf);
  return (element) => {
    const spots = spotsAt(element);
    const area = inset(boxAround(spots), -RADIUS);
    const near = obstacles.filter((obstacle) => overlap(obstacle, area) > 0);
    const costOfHiding = (spot: Point): number =>
      near.reduce((sum, obstacle) => sum + obstacle.weight * overlap(obstacle, square(spot, RADIUS)), 0);
    const costs = spots.map((spot, rank) => costOfHiding(spot) + COST_OF_RANK * rank);
    const best = spots[costs.indexOf(Math.min(...costs))] ?? anchorOf(element, 'middle');
    obstacles.push({ ...square(best, RADIUS), weight: WEIGHTS.sign });
    return best;
  };
}
