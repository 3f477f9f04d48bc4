/** Finds each sign a spot at its element where it hides the least: no label, no other sign and no button. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import { anchorOf, boundsOf, freeCorner, isSymbol, lengthOf, pointAlong, routeOf } from './geometry';
import type { Bounds } from './moddle';

/** Half the side of a sign at its largest, in the diagram's units. */
const RADIUS = 14;

/** How bad it is to cover a unit of area of each. */
const WEIGHTS = { sign: 8, label: 4, button: 4, symbol: 0.4, move: 1, number: 0.4 };

interface Obstacle extends Bounds {
  readonly weight: number;
}

function square({ x, y }: Point, radius: number, weight: number): Obstacle {
  return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius, weight };
}

function inset({ x, y, width, height }: Bounds, by: number, weight: number): Obstacle {
  return { x: x + by, y: y + by, width: width - 2 * by, height: height - 2 * by, weight };
}

function overlap(a: Bounds, b: Bounds): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

function obstaclesOf(element: Element): Obstacle[] {
  const found = element.label ? [inset(boundsOf(element.label), 0, WEIGHTS.label)] : [];
  if (routeOf(element) || /Participant|Lane|Group/.test(element.type)) return found;
  const { x, y, width, height } = boundsOf(element);
  const isOpen = (element.children as Element[] | undefined)?.length && !element.collapsed;
  if (isSymbol(element)) found.push(inset(boundsOf(element), width / 6, WEIGHTS.symbol));
  else if (!isOpen) found.push(inset(boundsOf(element), RADIUS, WEIGHTS.label));
  // The arrow that opens a collapsed subprocess hangs below its right corner.
  if (element.collapsed) found.push(square({ x: x + width - 2, y: y + height + 17 }, 12, WEIGHTS.button));
  if (/SubProcess|Call|Transaction/.test(element.type))
    found.push(square({ x: x + width / 2, y: y + height - 12 }, 10, WEIGHTS.button));
  // Moves and the numbers of problems come and go at these corners.
  found.push(square(anchorOf(element, freeCorner(element, 'top-left')), RADIUS, WEIGHTS.move));
  found.push(square(anchorOf(element, freeCorner(element, 'top-right')), RADIUS / 2, WEIGHTS.number));
  return found;
}

/** The best first. */
function spotsAt(element: Element): Point[] {
  const route = routeOf(element);
  if (route) return [0.5, 0.65, 0.35, 0.8, 0.2].map((share) => pointAlong(route, share * lengthOf(route)));
  const { x, y, width, height } = boundsOf(element);
  const at = (right: number, down: number): Point => ({
    x: x + (width * (1 + right)) / 2,
    y: y + (height * (1 + down)) / 2,
  });
  if (!isSymbol(element))
    return [
      at(1, 1),
      at(-1, 1),
      at(1, -1),
      at(0.4, 1),
      at(-0.4, 1),
      at(0.4, -1),
      at(-0.3, -1),
      at(1, 0.3),
      at(1, -0.3),
    ];
  const degrees = [45, 135, -45, 20, 160, -20, -90, 90, 0, 180, -135];
  const around = (reach: number): Point[] =>
    degrees.map((angle) => at(reach * Math.cos((angle * Math.PI) / 180), reach * Math.sin((angle * Math.PI) / 180)));
  return [...around(1.3), ...around(1.8)];
}

/** A function that gives the next sign its center. Those that are placed first get the better spots. */
export function placer(sheet: Iterable<Element>): (element: Element) => Point {
  const obstacles = [...sheet].flatMap(obstaclesOf);
  return (element) => {
    const spots = spotsAt(element);
    const [xs, ys] = [spots.map(({ x }) => x), spots.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const area = inset({ x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y }, -RADIUS, 0);
    const near = obstacles.filter((obstacle) => overlap(obstacle, area) > 0);
    const hidden = (spot: Point): number =>
      near.reduce((sum, obstacle) => sum + obstacle.weight * overlap(obstacle, square(spot, RADIUS, 0)), 0);
    // A trifle does not outweigh the usual place.
    const costs = spots.map((spot, rank) => hidden(spot) + 6 * rank);
    const best = spots[costs.indexOf(Math.min(...costs))] ?? anchorOf(element, 'middle');
    obstacles.push(square(best, RADIUS, WEIGHTS.sign));
    return best;
  };
}
