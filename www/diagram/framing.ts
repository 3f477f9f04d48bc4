/** Which part of a diagram a window should show. Boxes are in the diagram's units, and screens in pixels. */

import { clamp } from '../base/numbers';
import type { Bounds } from './moddle';

/** In pixels. The controls float at the top and the bottom. */
const MARGIN = { x: 28, y: 60 };

/** In a low window, each margin takes at most this share of the height. */
const LARGEST_MARGIN_SHARE = 1 / 6;

/** Names can be read down to this scale. */
export const READABLE_SCALE = 0.7;

interface Screen {
  readonly width: number;
  readonly height: number;
}

export function contains(outer: Bounds, inner: Bounds): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

/**
 * The view that has `box` in the middle of the screen, of which `covered` pixels at the left are hidden. It is
 * undefined if the screen has no room.
 */
export function viewAround(
  box: Bounds,
  screen: Screen & { covered: number },
  largestScale: number,
): Bounds | undefined {
  const roomX = screen.width - screen.covered - 2 * MARGIN.x;
  const roomY = screen.height - 2 * Math.min(MARGIN.y, screen.height * LARGEST_MARGIN_SHARE);
  if (roomX <= 0 || roomY <= 0) return undefined;
  const scale = Math.min(largestScale, roomX / box.width, roomY / box.height);
  const width = screen.width / scale;
  const height = screen.height / scale;
  return {
    x: box.x + (box.width - width - screen.covered / scale) / 2,
    y: box.y + (box.height - height) / 2,
    width,
    height,
  };
}

/** Along one axis: where a view of length `shown` starts, to center on `focus` without leaving the content. */
function viewStart(focus: number, content: { start: number; length: number }, shown: number): number {
  const { start, length } = content;
  const margin = MARGIN.x / READABLE_SCALE;
  if (length + 2 * margin <= shown) return start + (length - shown) / 2;
  return clamp(focus - shown / 2, start - margin, start + length + margin - shown);
}

/** The view of a part of `content`, as near to `focus` as can be, at the smallest scale that can be read. */
export function readableView(content: Bounds, focus: Bounds, screen: Screen): Bounds {
  const width = screen.width / READABLE_SCALE;
  const height = screen.height / READABLE_SCALE;
  return {
    x: viewStart(focus.x + focus.width / 2, { start: content.x, length: content.width }, width),
    y: viewStart(focus.y + focus.height / 2, { start: content.y, length: content.height }, height),
    width,
    height,
  };
}
