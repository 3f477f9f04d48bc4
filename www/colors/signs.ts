/** Which elements get a sign of their color, and where. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import { firstIf } from '../base/lists';
import { routeOf } from '../diagram/geometry';
import { placer } from '../diagram/placement';
import { type Colors, faultyIds, type Mark, shadesOf } from './meanings';

/** More signs than this would slow down panning. */
const MOST_SIGNS = 1500;

export interface Sign {
  readonly id: string;
  readonly mark: Mark;
  readonly point: Point;
}

/** A flow needs a sign only where it leaves a faulty choice and leads to a node that lacks that sign, such as a gateway. */
function flowNeedsSign(flow: Element, mark: Mark, shades: Map<string, Mark>, faulty: Map<Element, string>): boolean {
  const { source, target } = flow as { source?: Element; target?: Element };
  return mark !== 'mixed' && !!source && faulty.has(source) && shades.get(target?.id ?? '') !== mark;
}

/** `locate` gives the shape of an element, or the collapsed one that holds it. Only a faulty choice shows on that. */
export function signsOf(colors: Colors, sheet: Iterable<Element>, locate: (id: string) => Element | undefined): Sign[] {
  const shades = shadesOf(colors);
  const faulty = new Map<Element, string>();
  for (const id of faultyIds(colors)) {
    const element = locate(id);
    if (element) faulty.set(element, id);
  }
  const wanted: { id: string; element: Element; mark: Mark }[] = [];
  for (const [element, id] of faulty) wanted.push({ id, element, mark: 'faulty' });
  for (const [id, mark] of shades) {
    const element = locate(id);
    if (element?.id !== id) continue;
    if (!routeOf(element) || flowNeedsSign(element, mark, shades, faulty)) wanted.push({ id, element, mark });
  }
  // Shapes choose first, since a flow has more room.
  wanted.sort(firstIf(({ element }) => !routeOf(element)));
  const place = placer(sheet);
  return wanted.slice(0, MOST_SIGNS).map(({ id, element, mark }) => ({ id, mark, point: place(element) }));
}
