/** Draws Petri nets. The core hands them over in the shape of BPMN, and says in `net:` attributes what each part is. */

import type BpmnRenderer from 'bpmn-js/lib/draw/BpmnRenderer';
import type { Connection, Element, Shape } from 'bpmn-js/lib/model/Types';
import type EventBus from 'diagram-js/lib/core/EventBus';
import BaseRenderer from 'diagram-js/lib/draw/BaseRenderer';
import type { Point } from 'diagram-js/lib/util/Types';
import type { ModuleDeclaration } from 'didi';
import { appendSvg, setAttributes } from '../../base/xml';
import type { Drawn, Semantic } from '../moddle';

/** Above bpmn-js's own renderer. */
const PRIORITY = 1500;

/** Light and dark. Orange, yellow and gray are the usual colors of open nets. */
const TINTS: Record<string, [string, string] | undefined> = {
  input: ['#ffd9b0', '#5c3a14'],
  output: ['#fff4b0', '#504a14'],
  final: ['#d9dde4', '#454d5c'],
};

/** They tell places apart where the colors of a run or a rule take over: into a tray, out of one, and a handshake. */
const SIGNS: Record<string, string | undefined> = {
  input: 'M18 8v13m-4-4 4 4 4-4M10 21v5h16v-5',
  output: 'M18 21V8m-4 4 4-4 4 4M10 21v5h16v-5',
  synchronous: 'M9 18h18m-14-4-4 4 4 4m10-8 4 4-4 4',
  channel: 'M10 13h16v11H10zm0 0 8 6 8-6',
  final: 'M18 4a14 14 0 1 0 .01 0',
};

/** The middle of a place, which has the size of an event. */
const CENTER = 18;
const TOKEN_RADIUS = 6;
const INHIBITOR_RADIUS = 5;

/** The value of a `net:` attribute, or nothing. */
const netAttribute = (element: Element, key: string): string =>
  ((element.businessObject as Semantic | undefined)?.get(`net:${key}`) as string | undefined) ?? '';

function write(parent: SVGElement, text: string, { x, y }: Point, ink: string, anchor = 'middle'): void {
  const style = `fill: ${ink}; font: bold 12px Arial, sans-serif; text-anchor: ${anchor}`;
  appendSvg(parent, 'text', { x, y }, style).textContent = text;
}

function turnIntoTransition(parent: SVGElement, body: SVGElement, kind: string): void {
  setAttributes(body, { rx: 0, ry: 0 });
  if (kind !== 'silent') return;
  body.style.fill = body.style.stroke;
  parent.querySelector('text')?.remove();
}

function turnIntoPlace(parent: SVGElement, body: SVGElement, kind: string, tokens: number): void {
  const ink = body.style.stroke;
  // An event has a second ring, which only a final place keeps.
  parent.replaceChildren(body);
  body.style.strokeWidth = '2px';
  const sign = SIGNS[kind];
  if (sign && (kind === 'final' || !tokens)) {
    appendSvg(parent, 'path', { d: sign }, `fill: none; stroke: ${ink}; stroke-width: 1.5px; stroke-linejoin: round`);
  }
  const marking = appendSvg(parent, 'g', { class: kind === 'input' || kind === 'output' ? '' : 'first-tokens' });
  if (tokens === 1) appendSvg(marking, 'circle', { cx: CENTER, cy: CENTER, r: TOKEN_RADIUS }, `fill: ${ink}`);
  if (tokens > 1) write(marking, String(tokens), { x: CENTER, y: CENTER + 4 }, ink);
}

class NetRenderer extends BaseRenderer {
  static $inject = ['eventBus', 'bpmnRenderer', 'config.bpmnRenderer'];

  constructor(
    eventBus: EventBus,
    private readonly bpmn: BpmnRenderer,
    private readonly theme: { defaultFillColor?: string },
  ) {
    super(eventBus, PRIORITY);
  }

  override canRender(element: Element): boolean {
    return !element.labelTarget && !!netAttribute(element, 'kind');
  }

  override drawShape(parent: SVGElement, shape: Shape): SVGElement {
    const kind = netAttribute(shape, 'kind');
    const body = this.bpmn.drawShape(parent, shape, { fill: this.tint(shape, kind) });
    if (kind === 'part') write(parent, netAttribute(shape, 'name'), { x: 12, y: 20 }, body.style.stroke, 'start');
    else if (shape.type === 'bpmn:Task') turnIntoTransition(parent, body, kind);
    else turnIntoPlace(parent, body, kind, Number(netAttribute(shape, 'count')));
    return body;
  }

  override drawConnection(parent: SVGElement, arc: Connection): SVGElement {
    const kind = netAttribute(arc, 'kind');
    const weight = netAttribute(arc, 'count');
    const line = this.bpmn.drawConnection(parent, arc) as SVGPathElement;
    const ink = line.style.stroke;
    const length = line.getTotalLength();
    line.style.strokeWidth = '1.5px';
    if (kind === 'message' || kind === 'synchronous') line.style.strokeDasharray = '6 5';
    if (kind === 'inhibitor' || kind === 'synchronous') line.style.markerEnd = 'none';
    if (kind === 'inhibitor') {
      const { x, y } = line.getPointAtLength(length - INHIBITOR_RADIUS);
      const style = `fill: ${this.theme.defaultFillColor ?? '#fff'}; stroke: ${ink}`;
      appendSvg(parent, 'circle', { cx: x, cy: y, r: INHIBITOR_RADIUS }, style);
    }
    if (kind === 'reset' || weight !== '1') {
      const { x, y } = line.getPointAtLength(length / 2);
      write(parent, kind === 'reset' ? 'all' : weight, { x, y: y - 6 }, ink);
    }
    return line;
  }

  /** Faultline's own colors win over it. */
  private tint(shape: Shape, kind: string): string | undefined {
    const [light, dark] = TINTS[kind] ?? [];
    if (!light || (shape.di as Drawn).get('color:background-color')) return undefined;
    return this.theme.defaultFillColor ? `var(--fill, var(--muted-fill, light-dark(${light}, ${dark})))` : light;
  }
}

export const NetDrawing: ModuleDeclaration = { __init__: ['netRenderer'], netRenderer: ['type', NetRenderer] };
