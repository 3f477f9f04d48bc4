/** Draws a choreography's activities: a band for each participant, and an envelope for each message. */

import type BpmnRenderer from 'bpmn-js/lib/draw/BpmnRenderer';
import type TextRenderer from 'bpmn-js/lib/draw/TextRenderer';
import type { Shape } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import { clamp } from '../../base/numbers';
import { appendSvg } from '../../base/xml';
import type { Drawn } from '../moddle';
import { UNBOUNDED_BOX } from '../repair';
import type { Viewer } from '../viewer';
import { asProcesses, BANDS } from './asProcesses';
import type { Band } from './bands';

/** Above bpmn-js's own renderer. */
const PRIORITY = 1500;
const CORNER_RADIUS = 10;
/** `distance` is that from the activity, and `flap` the share of the height that the flap covers. */
const ENVELOPE = { width: 26, height: 17, distance: 14, flap: 0.55 };
/** How much of the ink marks a participant that does not initiate, and its reply. */
const SHADE = 0.16;
const FONT_SIZE = { participant: 12, message: 11, least: 8 };
/** A band that is taller has the marker for several instances below its name, and else beside it. */
const TALL_BAND = 28;

interface Pen {
  readonly parent: SVGElement;
  readonly texts: TextRenderer;
  readonly ink: string;
  readonly paper: string;
  readonly textColor: string;
}

interface TextLine extends Point {
  readonly text: string;
  /** The width that it may take. */
  readonly room: number;
  readonly fontSize: number;
}

/** One line around its point, which gets smaller and then shorter until it fits. */
function write({ parent, texts, textColor }: Pen, { text, x, y, room, fontSize }: TextLine): void {
  const { width } = texts.getDimensions(text, { box: UNBOUNDED_BOX, style: { ...texts.getDefaultStyle(), fontSize } });
  const size = clamp((fontSize * room) / width, FONT_SIZE.least, fontSize);
  // The hundredth keeps a rounding error from cutting a text that just fits.
  const letters = Math.floor((text.length * room * fontSize) / (width * size) + 0.01);
  const style = `fill: ${textColor}; font: ${size}px Arial, sans-serif; text-anchor: middle`;
  const baseline = y + size * 0.35;
  appendSvg(parent, 'text', { x, y: baseline }, style).textContent =
    letters < text.length ? `${text.slice(0, Math.max(1, letters - 1))}…` : text;
}

const shadeOf = ({ ink }: Pen, { initiates }: Band): string => `fill: ${ink}; fill-opacity: ${initiates ? 0 : SHADE}`;

/** The direction of y that leads out of the activity through this band. */
const outwardOf = ({ isUpper }: Band): number => (isUpper ? -1 : 1);

/** `foot` is the middle of the band's outer edge. */
function drawEnvelope(pen: Pen, band: Band, foot: Point): void {
  const { width, height, distance, flap } = ENVELOPE;
  const outward = outwardOf(band);
  const x = foot.x - width / 2;
  const y = foot.y + outward * (distance + height / 2) - height / 2;
  const stroke = `stroke: ${pen.ink}; stroke-width: 1.2px; stroke-linejoin: round`;
  const tether = `M${foot.x} ${foot.y}v${outward * distance}`;
  appendSvg(pen.parent, 'path', { d: tether }, `${stroke}; stroke-dasharray: 2 2`);
  appendSvg(pen.parent, 'rect', { class: 'envelope', x, y, width, height }, `fill: ${pen.paper}`);
  const outline = `M${x} ${y}h${width}v${height}h${-width}z`;
  const fold = `l${width / 2} ${height * flap}l${width / 2} ${-height * flap}z`;
  appendSvg(pen.parent, 'path', { d: outline + fold }, `${stroke}; ${shadeOf(pen, band)}`);
  if (!band.message) return;
  const beyond = { x: foot.x, y: foot.y + outward * (distance + height + 9) };
  write(pen, { text: band.message, ...beyond, room: 2 * foot.x + 40, fontSize: FONT_SIZE.message });
}

function drawParticipant(pen: Pen, band: Band, width: number, middle: number): void {
  const isTall = band.height > TALL_BAND;
  const room = width - (band.isMultiple && !isTall ? 36 : 8);
  const y = middle - (band.isMultiple && isTall ? 7 : 0);
  write(pen, { text: band.name, x: width / 2, y, room, fontSize: FONT_SIZE.participant });
  if (!band.isMultiple) return;
  const start = isTall ? `${width / 2 - 4} ${middle + 3}` : `${width - 16} ${middle - 5}`;
  const threeBars = `M${start}v10m4-10v10m4-10v10`;
  appendSvg(pen.parent, 'path', { class: 'multiple', d: threeBars }, `stroke: ${pen.ink}; stroke-width: 2px`);
}

/** `depth` is the height of the bands between this one and the outline. Only the outermost has round corners. */
function drawBand(pen: Pen, band: Band, { width, height }: Shape, depth: number): void {
  const outward = outwardOf(band);
  const outer = band.isUpper ? depth : height - depth;
  const inner = outer - outward * band.height;
  const radius = depth ? 0 : Math.min(CORNER_RADIUS, band.height);
  const corner = (dy: number): string => `a${radius} ${radius} 0 0 ${Number(band.isUpper)} ${radius} ${dy}`;
  const rise = outward * radius;
  const outline = `M0 ${inner}V${outer - rise}${corner(rise)}H${width - radius}${corner(-rise)}V${inner}z`;
  const parent = appendSvg(pen.parent, 'g', { class: `band ${band.initiates ? 'initiating' : ''}` });
  appendSvg(parent, 'path', { d: outline }, shadeOf(pen, band));
  appendSvg(parent, 'path', { d: `M0 ${inner}H${width}` }, `stroke: ${pen.ink}; stroke-width: 1px`);
  drawParticipant({ ...pen, parent }, band, width, (outer + inner) / 2);
  if (band.message !== undefined && band.showsMessage && !depth) drawEnvelope(pen, band, { x: width / 2, y: outer });
}

const heightOf = (bands: readonly Band[]): number => bands.reduce((sum, { height }) => sum + height, 0);

function drawActivity(viewer: Viewer, parent: SVGElement, shape: Shape, bands: Band[]): SVGElement {
  // Each from the outside in.
  const upper = bands.filter(({ isUpper }) => isUpper);
  const lower = bands.filter(({ isUpper }) => !isUpper).reverse();
  // The name and the markers are those of a lower activity between the bands, whose outline is stretched over them.
  const between = appendSvg(parent, 'g', { transform: `translate(0 ${heightOf(upper)})` });
  const lowered = Object.create(shape, { height: { value: shape.height - heightOf(bands) } }) as Shape;
  const body = viewer.get<BpmnRenderer>('bpmnRenderer').drawShape(between, lowered);
  body.setAttribute('height', String(shape.height));
  parent.prepend(body);
  const { stroke: ink, fill: paper } = body.style;
  const textColor = between.querySelector('text')?.style.fill ?? ink;
  const pen = { parent, texts: viewer.get('textRenderer'), ink, paper, textColor };
  for (const side of [upper, lower]) {
    for (const [index, band] of side.entries()) drawBand(pen, band, shape, heightOf(side.slice(0, index)));
  }
  return body;
}

const prepared = new WeakSet<Viewer>();

/** Teaches the viewer to draw bands, and returns the file in the form that it can read. */
export function prepare(viewer: Viewer, xml: string): string {
  if (!prepared.has(viewer)) {
    viewer.on('render.shape', PRIORITY, ({ gfx, element }: { gfx: SVGElement; element: Shape }) => {
      const bands = (element.di as Drawn | undefined)?.get(BANDS);
      return typeof bands === 'string' ? drawActivity(viewer, gfx, element, JSON.parse(bands) as Band[]) : undefined;
    });
  }
  prepared.add(viewer);
  return asProcesses(xml);
}
