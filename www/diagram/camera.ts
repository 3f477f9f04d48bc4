/** Pan and zoom, beyond the mouse gestures that bpmn-js brings. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type Canvas from 'diagram-js/lib/core/Canvas';
import { getBBox } from 'diagram-js/lib/util/Elements';
import type { Point } from 'diagram-js/lib/util/Types';
import type { Bounds } from './moddle';
import type { Viewer } from './viewer';

/** In pixels of the screen. The controls float at the top and the bottom. */
const MARGIN = { x: 28, y: 60 };
const LARGEST_FIT = 1.3;
/** Names can be read down to this scale. */
const READABLE = 0.7;
const DRAWING_ROOM = 800;
const ZOOM = { least: 0.02, most: 4 };

export class Camera {
  private readonly canvas: Canvas;
  private readonly observer: ResizeObserver;
  private readonly fingers = new Map<number, Point>();
  /** Until the user moves the view, it follows the size of the window. */
  isFitted = false;
  private refit = (): void => this.fit();

  constructor(
    viewer: Viewer,
    private readonly container: HTMLElement,
  ) {
    this.canvas = viewer.get('canvas');
    viewer.on('canvas.viewbox.changing', () => void (this.isFitted = false));
    this.observer = new ResizeObserver(() => {
      this.canvas.resized();
      if (this.isFitted) this.refit();
    });
    this.observer.observe(container);
    container.addEventListener('pointerdown', (event) => {
      if (event.pointerType === 'touch') this.fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    container.addEventListener('pointermove', (event) => this.drag(event));
    container.addEventListener('pointerup', (event) => this.fingers.delete(event.pointerId));
    container.addEventListener('pointercancel', (event) => this.fingers.delete(event.pointerId));
  }

  fit(): void {
    const { inner } = this.canvas.viewbox(false as never);
    // A diagram that is just begun needs room to grow.
    const box = this.paletteWidth() ? { ...inner, width: Math.max(inner.width, DRAWING_ROOM) } : inner;
    this.frame(box, LARGEST_FIT);
    this.isFitted = true;
    this.refit = () => this.fit();
  }

  /** Like `fit`, but where names would get too small it shows a part: that around these elements, or the beginning. */
  fitReadably(elements: Element[] = []): void {
    this.fit();
    const { inner, scale, outer } = this.canvas.viewbox(false as never);
    if (scale < READABLE && outer.width && outer.height) {
      const focus = elements[0] ? getBBox(elements.slice(0, 1)) : { ...inner, width: 0, height: 0 };
      const [width, height, margin] = [outer.width / READABLE, outer.height / READABLE, MARGIN.x / READABLE];
      const start = (middle: number, from: number, length: number, shown: number): number =>
        length + 2 * margin <= shown
          ? from + (length - shown) / 2
          : Math.max(from - margin, Math.min(from + length + margin - shown, middle - shown / 2));
      const x = start(focus.x + focus.width / 2, inner.x, inner.width, width);
      const y = start(focus.y + focus.height / 2, inner.y, inner.height, height);
      this.canvas.viewbox({ x, y, width, height });
    }
    this.isFitted = true;
    this.refit = () => this.fitReadably(elements);
  }

  /** Keeps the view where it is from now on, as it must under the hands of a user who edits. */
  hold(): void {
    this.isFitted = false;
  }

  /** Unless `closely`, it moves the view only if one of the elements is outside it. */
  include(elements: Element[], closely: boolean): void {
    if (!elements.length) return;
    const [box, view] = [getBBox(elements), this.canvas.viewbox()];
    const isInside =
      box.x >= view.x &&
      box.y >= view.y &&
      box.x + box.width <= view.x + view.width &&
      box.y + box.height <= view.y + view.height;
    if (closely) this.frame(box, LARGEST_FIT);
    else if (!isInside) this.frame(box, view.scale);
  }

  zoom(factor: number, center?: Point): void {
    this.canvas.zoom(Math.min(ZOOM.most, Math.max(ZOOM.least, this.canvas.zoom() * factor)), center);
  }

  pan(dx: number, dy: number): void {
    this.canvas.scroll({ dx, dy });
  }

  destroy(): void {
    this.observer.disconnect();
  }

  private paletteWidth(): number {
    const palette = this.container.querySelector<HTMLElement>('.djs-palette');
    return palette ? palette.offsetLeft + palette.offsetWidth : 0;
  }

  private frame(box: Bounds, largest: number): void {
    const { clientWidth, clientHeight } = this.container;
    const covered = this.paletteWidth();
    const [roomX, roomY] = [
      clientWidth - covered - 2 * MARGIN.x,
      clientHeight - 2 * Math.min(MARGIN.y, clientHeight / 6),
    ];
    if (roomX <= 0 || roomY <= 0) return;
    const scale = Math.min(largest, roomX / box.width, roomY / box.height);
    const [width, height] = [clientWidth / scale, clientHeight / scale];
    this.canvas.viewbox({
      x: box.x + (box.width - width - covered / scale) / 2,
      y: box.y + (box.height - height) / 2,
      width,
      height,
    });
  }

  /** One finger pans. Two also pinch. */
  private drag({ pointerId, clientX: x, clientY: y }: PointerEvent): void {
    const from = this.fingers.get(pointerId);
    if (!from) return;
    const other = [...this.fingers.values()].find((finger) => finger !== from);
    this.fingers.set(pointerId, { x, y });
    this.pan((x - from.x) / this.fingers.size, (y - from.y) / this.fingers.size);
    if (!other) return;
    const { left, top } = this.container.getBoundingClientRect();
    const spread = Math.hypot(x - other.x, y - other.y) / (Math.hypot(from.x - other.x, from.y - other.y) || 1);
    this.zoom(spread, { x: (x + other.x) / 2 - left, y: (y + other.y) / 2 - top });
  }
}
