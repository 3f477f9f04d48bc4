/** A painted diagram as a picture that explains itself: with its signs, a legend, and the rule as caption. */

import type { Element as Shape } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import { wrapped } from '../base/text';
import { appendSvg, parseSvg, serialize, setAttributes } from '../base/xml';
import { sheetsOf } from '../diagram/sheets';
import { createViewer, parseFile, type Viewer } from '../diagram/viewer';
import { ruleText } from '../store/view';
import { type Colors, type Mark, meanings, overallVerdict, SIGNS } from './meanings';
import { type Sign, signsOf } from './signs';
import { ruleTitle } from './state';

const INKS: Record<Mark, string> = { red: '#b71c1c', green: '#1b5e20', mixed: '#5b6577', faulty: '#a35a00' };
const MARGIN = 24;
const LEAST_WIDTH = 640;
const LINE_HEIGHT = 22;
const SIGN_RADIUS = 10;
/** From the middle of a sign down to the baseline of its text. */
const SIGN_BASELINE = 4;
/** Generous guesses at the width of a letter, since the receiver's font is not known. */
const LETTER_WIDTH = { caption: 8.5, key: 6.5 };
/** In the legend, from the left of a sign to its text, and the room of an entry beside its text. */
const KEY = { indent: 26, padding: 48 };

export interface Picture {
  readonly svg: string;
  readonly width: number;
  readonly height: number;
}

function write(parent: Element, text: string, attributes: Record<string, string | number>): void {
  // XML cannot hold control characters.
  appendSvg(parent, 'text', attributes).textContent = text.replace(/\p{Cc}/gu, ' ');
}

function drawSign(parent: Element, mark: Mark, { x, y }: Point): void {
  const box = { x: x - SIGN_RADIUS, y: y - SIGN_RADIUS, width: 2 * SIGN_RADIUS, height: 2 * SIGN_RADIUS };
  appendSvg(parent, 'rect', { ...box, rx: mark === 'faulty' ? 4 : SIGN_RADIUS, fill: INKS[mark], stroke: '#fff' });
  const style = { fill: '#fff', 'font-size': 12, 'font-weight': 700, 'text-anchor': 'middle' };
  write(parent, SIGNS[mark], { x, y: y + SIGN_BASELINE, ...style });
}

/** Writes the rule, and what the colors do not show, from this point down. Returns the last baseline. */
function drawCaption(parent: Element, colors: Colors, { x, y }: Point, width: number): number {
  const paragraph = (text: string, style: Record<string, number>): void => {
    for (const line of wrapped(text, Math.floor(width / LETTER_WIDTH.caption) + 1)) {
      y += LINE_HEIGHT;
      write(parent, line, { x, y, ...style });
    }
  };
  paragraph(`${ruleText.peek() ? 'Rule' : 'Colored by'}: ${ruleTitle.peek()}`, { 'font-size': 15, 'font-weight': 700 });
  const { title = '', text = '' } = overallVerdict(colors) ?? {};
  const unknown = colors.unknown && text !== colors.unknown ? `No element is colored. ${colors.unknown}` : '';
  paragraph(`${title} ${text} ${unknown}`, { 'font-size': 14 });
  return y;
}

/** Red and green are always explained, and the other signs where they are used. */
function drawKey(parent: Element, colors: Colors, signs: readonly Sign[], { x, y }: Point): void {
  const explained = new Set<Mark>(['red', 'green', ...signs.map(({ mark }) => mark)]);
  for (const [mark, meaning] of Object.entries(meanings(colors.basis)) as [Mark, string][]) {
    if (!explained.has(mark)) continue;
    drawSign(parent, mark, { x: x + SIGN_RADIUS, y: y - SIGN_BASELINE });
    write(parent, meaning, { x: x + KEY.indent, y, 'font-size': 13 });
    x += KEY.padding + LETTER_WIDTH.key * meaning.length;
  }
}

function signsOnSheet(viewer: Viewer, colors: Colors): Sign[] {
  const canvas = viewer.get('canvas');
  const isShown = (shape: Shape): boolean =>
    !!shape.parent && !shape.labelTarget && canvas.findRoot(shape) === canvas.getRootElement();
  const shapes = (viewer.get('elementRegistry').getAll() as Shape[]).filter(isShown);
  const byId = new Map(shapes.map((shape) => [shape.id, shape]));
  return signsOf(colors, shapes, (id) => byId.get(id));
}

/** Adds the signs, the caption and a white ground to what bpmn-js has drawn. */
function annotate(svg: string, colors: Colors, signs: readonly Sign[]): Picture {
  const root = parseSvg(svg);
  const [x = 0, y = 0, drawnWidth = 0, drawnHeight = 0] = root.getAttribute('viewBox')?.split(' ').map(Number) ?? [];
  const layer = appendSvg(root, 'g', { 'font-family': 'Arial, sans-serif', fill: '#1b2130' });
  for (const { mark, point } of signs) drawSign(layer, mark, point);
  const innerWidth = Math.max(drawnWidth, LEAST_WIDTH);
  let bottom = drawCaption(layer, colors, { x, y: y + drawnHeight + MARGIN }, innerWidth);
  if (!colors.unknown) {
    bottom += LINE_HEIGHT + SIGN_BASELINE;
    drawKey(layer, colors, signs, { x, y: bottom });
  }
  const width = Math.ceil(innerWidth + 2 * MARGIN);
  const height = Math.ceil(bottom - y + 2 * MARGIN);
  root.prepend(appendSvg(root, 'rect', { x: x - MARGIN, y: y - MARGIN, width, height, fill: '#fff' }));
  setAttributes(root, { width, height, viewBox: `${x - MARGIN} ${y - MARGIN} ${width} ${height}` });
  return { svg: serialize(root), width, height };
}

/** Shows the diagram of the element with the id `subject`, or else the first one. */
export async function picture(xml: string, colors: Colors, subject?: string): Promise<Picture> {
  // Out of sight, but in the page, because bpmn-js measures what it draws.
  const container = document.body.appendChild(document.createElement('div'));
  container.style.cssText = 'position: fixed; left: -10000px; width: 800px; height: 600px';
  const viewer = createViewer(container, 'literal');
  try {
    const sheets = sheetsOf([await parseFile(viewer, xml, 'literal')]);
    const sheet = sheets.find((sheet) => sheet.subject.id === subject) ?? sheets[0];
    if (!sheet) throw new Error('The diagram has nothing to draw.');
    await viewer.importDefinitions(sheet.definitions, sheet.diagram);
    const { svg } = await viewer.saveSVG();
    return annotate(svg, colors, signsOnSheet(viewer, colors));
  } finally {
    viewer.destroy();
    container.remove();
  }
}
