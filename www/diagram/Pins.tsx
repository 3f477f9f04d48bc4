/** HTML that sticks to elements of a diagram. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Diagram } from './diagram';
import { anchorOf, type Corner, freeCorner, routeOf } from './geometry';

/** Pins shrink with the diagram only down to this size. */
const SMALLEST = 0.75;

/** Holds pins and follows pan and zoom. Its parent must cover the same area as the diagram. */
export function PinLayer({ diagram, children }: { diagram: Diagram; children: ComponentChildren }): JSX.Element {
  const layer = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const follow = (): void => {
      const { x, y, scale } = diagram.canvas.viewbox();
      layer.current?.style.setProperty('transform', `scale(${scale}) translate(${-x}px, ${-y}px)`);
      layer.current?.style.setProperty('--pin-scale', String(Math.max(1, SMALLEST / scale)));
    };
    if (diagram.sheet.peek()) follow();
    diagram.viewer.on('canvas.viewbox.changed', follow);
    return () => diagram.viewer.off('canvas.viewbox.changed', follow);
  }, [diagram]);
  return (
    <div class="pins">
      <div ref={layer}>{children}</div>
    </div>
  );
}

const OPPOSITE: Record<string, string> = { top: 'bottom', bottom: 'top', left: 'right', right: 'left' };

interface PinProps {
  /** From `diagram.locate`. */
  element: Element | undefined;
  corner: Corner;
  children: ComponentChildren;
}

export function Pin({ element, corner: wanted, children }: PinProps): JSX.Element | null {
  if (!element) return null;
  const corner = freeCorner(element, wanted);
  // Where it is too large for its shape, it grows away from it.
  const transformOrigin = routeOf(element) ? undefined : oppositeOf(corner);
  return (
    <PinAt point={anchorOf(element, corner)} transformOrigin={transformOrigin}>
      {children}
    </PinAt>
  );
}

interface PinAtProps {
  point: Point;
  transformOrigin?: string | undefined;
  children: ComponentChildren;
}

export function PinAt({ point: { x, y }, transformOrigin, children }: PinAtProps): JSX.Element {
  return (
    <div class="pin" style={{ left: `${x}px`, top: `${y}px`, transformOrigin }}>
      {children}
    </div>
  );
}

/** As a CSS position, such as `bottom left` for `top-right`. */
function oppositeOf(corner: Corner): string {
  const sides = corner.split('-');
  return sides.map((side) => OPPOSITE[side]).join(' ');
}
