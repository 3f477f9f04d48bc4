/** Colors on a diagram, each with its sign. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Diagram } from '../diagram/diagram';
import { routeOf } from '../diagram/geometry';
import { useMarks } from '../diagram/marks';
import { PinAt, PinLayer } from '../diagram/Pins';
import { placer } from '../diagram/placement';
import { type Colors, faultyIds, type Mark, meanings, shadesOf, SIGNS } from './marks';

/** More signs than this would slow down panning. */
const MOST_SIGNS = 1500;

export interface Sign {
  readonly id: string;
  readonly mark: Mark;
  readonly point: Point;
}

/** A flow needs a sign only where the node that it leads to has no such sign, as on the way to a gateway. */
export function signsOf(colors: Colors, sheet: Iterable<Element>, locate: (id: string) => Element | undefined): Sign[] {
  const shades = shadesOf(colors);
  const faulty = new Map(faultyIds(colors).map((id) => [locate(id), id]));
  const wanted: [string, Element, Mark][] = [];
  for (const [element, id] of faulty) if (element) wanted.push([id, element, 'faulty']);
  for (const [id, mark] of shades) {
    const element = locate(id);
    if (element?.id !== id) continue;
    const { source, target } = element as { source?: Element; target?: Element };
    const isTold = mark === 'mixed' || !faulty.has(source) || shades.get(target?.id ?? '') === mark;
    if (!routeOf(element) || !isTold) wanted.push([id, element, mark]);
  }
  // A flow has more spots to choose from than a shape.
  wanted.sort(([, a], [, b]) => Number(!!routeOf(a)) - Number(!!routeOf(b)));
  const place = placer(sheet);
  return wanted.slice(0, MOST_SIGNS).map(([id, element, mark]) => ({ id, mark, point: place(element) }));
}

interface PaintingProps {
  diagram: Diagram;
  colors: Colors;
  onAsk: (id: string) => void;
}

export function Painting({ diagram, colors, onAsk }: PaintingProps): JSX.Element {
  useMarks(
    diagram,
    useMemo(() => new Map([...shadesOf(colors)].map(([id, mark]) => [id, `colored-${mark}`])), [colors]),
  );
  const signs = useMemo(
    () => signsOf(colors, diagram.shown.value.values(), (id) => diagram.locate(id)),
    [colors, diagram.shown.value],
  );
  const words = meanings(colors.basis);
  return (
    <>
      <div class="mutes" />
      <PinLayer diagram={diagram}>
        {signs.map(({ id, mark, point }) => (
          <PinAt point={point}>
            <button
              type="button"
              tabIndex={-1}
              class={`sign sign-${mark}`}
              data-sign={mark}
              data-at={id}
              title={words[mark]}
              onClick={() => onAsk(id)}
            >
              {SIGNS[mark]}
            </button>
          </PinAt>
        ))}
      </PinLayer>
    </>
  );
}
