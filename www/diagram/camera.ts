/** Pan and zoom, beyond the mouse gestures that bpmn-js brings. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type Canvas from 'diagram-js/lib/core/Canvas';
import { getBBox } from 'diagram-js/lib/util/Elements';
import type { Point } from 'diagram-js/lib/util/Types';
import { clamp } from '../base/numbers';
import { contains, READABLE_SCALE, readableView, viewAround } from './framing';
import type { Bounds } from './moddle';
import type { Viewer } from './viewer';

const LARGEST_FIT = 1.3;
/** In the modeler, a diagram that is just begun gets this width to grow into. */
const DRAWING_ROOM = 800;
const ZOOM = { least: 0.02, most: 4 };

/** The argument with which `viewbox` measures anew instead of answering from its cache. Its types leave that out. */
const UNCACHED = false as never;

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
    const { inner } = this.canvas.viewbox(UNCACHED);
    const box = this.paletteWidth() ? { ...inner, width: Math.max(inner.width, DRAWING_ROOM) } : inner;
    this.frame(box, LARGEST_FIT);
    this.isFitted = true;
    this.refit = () => this.fit();
  }

  /** Like `fit`, but where names would get too small it shows a part: that around these elements, or the beginning. */
  fitReadably(elements: Element[] = []): void {
    this.fit();
    const { inner, scale, outer } = this.canvas.viewbox(UNCACHED);
    if (scale < READABLE_SCALE && outer.width && outer.height) {
      const focus = elements[0] ? getBBox([elements[0]]) : { ...inner, width: 0, height: 0 };
      this.canvas.viewbox(readableView(inner, focus, outer));
    }
    this.isFitted = true;
    this.refit = () => this.fitReadably(elements);
  }

  /** Keeps the view where it is from now on, as it must under the hands of a user who edits. */
  hold(): void {
    this.isFitted = false;
  }

  /** Moves the view only if one of the elements is outside it, and never zooms in. */
  include(elements: Element[]): void {
    if (!elements.length) return;
    const box = getBBox(elements);
    const view = this.canvas.viewbox();
    if (!contains(view, box)) this.frame(box, view.scale);
  }

  zoomTo(elements: Element[]): void {
    if (elements.length) this.frame(getBBox(elements), LARGEST_FIT);
  }

  zoom(factor: number, center?: Point): void {
    this.canvas.zoom(clamp(this.canvas.zoom() * factor, ZOOM.least, ZOOM.most), center);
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

  private frame(box: Bounds, largestScale: number): void {
    const { clientWidth: width, clientHeight: height } = this.container;
    const view = viewAround(box, { width, height, covered: this.paletteWidth() }, largestScale);
    if (view) this.canvas.viewbox(view);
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
