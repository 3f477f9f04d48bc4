/** A painted diagram as a picture that explains itself: with its signs, a legend, and the rule as caption. */

import type { Element as Shape } from 'bpmn-js/lib/model/Types';
import type { Bounds } from '../diagram/moddle';
import { sheetsOf } from '../diagram/sheets';
import { createViewer, parse } from '../diagram/viewer';
import { save } from '../ui/save';
import { type Colors, type Mark, meanings, SIGNS, standing } from './marks';
import { signsOf } from './Painting';
import { ruleText, ruleTitle } from './state';

const INKS: Record<Mark, string> = { red: '#b71c1c', green: '#1b5e20', mixed: '#5b6577', faulty: '#a35a00' };
const MARGIN = 24;
const LEAST_WIDTH = 640;
const LINE = 22;

export interface Picture {
  readonly svg: string;
  readonly width: number;
  readonly height: number;
}

function draw(parent: Element, tag: string, attributes: Record<string, string | number>, text = ''): Element {
  const element = parent.appendChild(parent.ownerDocument.createElementNS('http://www.w3.org/2000/svg', tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  // XML cannot hold control characters.
  element.textContent = text.replace(/\p{Cc}/gu, ' ');
  return element;
}

function drawSign(parent: Element, mark: Mark, x: number, y: number): void {
  const rx = mark === 'faulty' ? 4 : 10;
  draw(parent, 'rect', { x: x - 10, y: y - 10, width: 20, height: 20, rx, fill: INKS[mark], stroke: '#fff' });
  const style = { fill: '#fff', 'font-size': 12, 'font-weight': 700, 'text-anchor': 'middle' };
  draw(parent, 'text', { x, y: y + 4, ...style }, SIGNS[mark]);
}

/** Breaks a text into lines that fit, by a generous width for a letter. */
function linesOf(text: string, width: number): string[] {
  const most = Math.floor(width / 8.5);
  return text.replace(/\s+/g, ' ').match(new RegExp(`\\S.{0,${most}}(?= |$)|\\S{${most}}`, 'gu')) ?? [];
}

/** Writes the caption and the legend from this point down. Returns where they end. */
function drawCaption(
  parent: Element,
  colors: Colors,
  marks: Set<Mark>,
  { x: left, y: top, width }: Omit<Bounds, 'height'>,
): number {
  const title = ruleText.peek() ? `Rule: ${ruleTitle.peek()}` : `Colored by: ${ruleTitle.peek()}`;
  for (const line of linesOf(title, width))
    draw(parent, 'text', { x: left, y: (top += LINE), 'font-size': 15, 'font-weight': 700 }, line);
  const { title: verdict = '', text = '' } = standing(colors) ?? {};
  const unknown = colors.unknown && text !== colors.unknown ? `No element is colored. ${colors.unknown}` : '';
  for (const line of linesOf(`${verdict} ${text} ${unknown}`, width))
    draw(parent, 'text', { x: left, y: (top += LINE), 'font-size': 14 }, line);
  if (colors.unknown) return top;
  top += LINE + 4;
  for (const [mark, meaning] of Object.entries(meanings(colors.basis)) as [Mark, string][]) {
    if (!marks.has(mark) && mark !== 'red' && mark !== 'green') continue;
    drawSign(parent, mark, left + 10, top - 4);
    draw(parent, 'text', { x: left + 26, y: top, 'font-size': 13 }, meaning);
    left += 48 + 6.5 * meaning.length;
  }
  return top;
}

/** Shows the diagram of the element with the id `subject`, or else the first one. */
export async function picture(xml: string, colors: Colors, subject?: string): Promise<Picture> {
  const container = document.body.appendChild(document.createElement('div'));
  container.style.cssText = 'position: fixed; left: -10000px; width: 800px; height: 600px';
  const viewer = createViewer(container, false);
  try {
    const sheets = sheetsOf([await parse(viewer, xml, false)]);
    const sheet = sheets.find((sheet) => sheet.subject.id === subject) ?? sheets[0];
    if (!sheet) throw new Error('The diagram has nothing to draw.');
    await viewer.importDefinitions(sheet.definitions, sheet.diagram);
    const root = new DOMParser().parseFromString((await viewer.saveSVG()).svg, 'image/svg+xml').documentElement;
    const [x = 0, y = 0, drawnWidth = 0, drawnHeight = 0] = root.getAttribute('viewBox')?.split(' ').map(Number) ?? [];
    const layer = draw(root, 'g', { 'font-family': 'Arial, sans-serif', fill: '#1b2130' });
    const canvas = viewer.get('canvas');
    const isShown = (shape: Shape): boolean =>
      !!shape.parent && !shape.labelTarget && canvas.findRoot(shape) === canvas.getRootElement();
    const shapes = (viewer.get('elementRegistry').getAll() as Shape[]).filter(isShown);
    const byId = new Map(shapes.map((shape) => [shape.id, shape]));
    const signs = signsOf(colors, shapes, (id) => byId.get(id));
    for (const { mark, point } of signs) drawSign(layer, mark, point.x, point.y);
    const inner = Math.max(drawnWidth, LEAST_WIDTH);
    const bottom = drawCaption(layer, colors, new Set(signs.map(({ mark }) => mark)), {
      x,
      y: y + drawnHeight + MARGIN,
      width: inner,
    });
    const [width, height] = [Math.ceil(inner + 2 * MARGIN), Math.ceil(bottom - y + 2 * MARGIN)];
    root.prepend(draw(root, 'rect', { x: x - MARGIN, y: y - MARGIN, width, height, fill: '#fff' }));
    const frame = { width, height, viewBox: `${x - MARGIN} ${y - MARGIN} ${width} ${height}` };
    for (const [name, value] of Object.entries(frame)) root.setAttribute(name, String(value));
    return { svg: new XMLSerializer().serializeToString(root), width, height };
  } finally {
    viewer.destroy();
    container.remove();
  }
}

/** Safari draws no canvas of more than 16 million pixels, and none has a side much longer than 16,000. */
export async function toPng({ svg, width, height }: Picture): Promise<Blob> {
  const scale = Math.min(2, 16_000 / Math.max(width, height), Math.sqrt(16e6 / (width * height)));
  const image = Object.assign(new Image(), { src: asAddress(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export function asAddress(svg: string): string {
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
}

export function savePicture(name: string, format: 'svg' | 'png', picture: Promise<Picture>): void {
  save(
    `${name}.${format}`,
    picture.then<BlobPart>((made) => (format === 'svg' ? made.svg : toPng(made))),
  );
}
