/** Changes to a parsed file that make bpmn-js draw it well. None of them is ever saved. */

import type TextRenderer from 'bpmn-js/lib/draw/TextRenderer';
import { localPart } from '../base/xml';
import type { Definitions, Drawn, Parsed, Semantic } from './moddle';

/** The width that bpmn-js gives a label for which the file has none. */
const USUAL_LABEL_WIDTH = 90;
const LABEL_PADDING = 4;

/** A text that is measured in this box breaks only where it has line breaks. */
export const UNBOUNDED_BOX = { width: 100_000, height: 30 };

/** bpmn-js does not follow references such as `tns:Task_1` and `#Task_1`. */
export function resolveReferences({ references, elementsById }: Parsed): void {
  for (const { element, property, id } of references) {
    if (!id || element.get(property) !== undefined) continue;
    element.set(property, elementsById[localPart(id)]);
  }
}

/**
 * A diagram with pools shows their collaboration, whatever it names as its subject. Another one that names nothing
 * drawable shows the collaboration, or else the first process.
 */
export function supplySubjects({ diagrams = [], rootElements = [] }: Definitions): void {
  const first = (type: string): Semantic | undefined => rootElements.find(({ $type }) => $type === type);
  for (const { plane } of diagrams) {
    const isDrawable = /Process$|Transaction$|Collaboration$/.test(plane?.bpmnElement?.$type ?? '');
    const pool = plane?.planeElement?.find(({ bpmnElement }) => bpmnElement?.$type === 'bpmn:Participant');
    if (plane && pool && plane.bpmnElement?.$type === 'bpmn:Process') plane.bpmnElement = pool.bpmnElement?.$parent;
    else if (plane && !isDrawable) plane.bpmnElement = first('bpmn:Collaboration') ?? first('bpmn:Process');
  }
}

/** A label's saved width suits another tool's font. Where it is too narrow, bpmn-js would break "Yes" into "Y/es". */
export function widenLabels({ label, bpmnElement }: Drawn, renderer: TextRenderer): void {
  const bounds = label?.bounds;
  const name = bpmnElement?.name?.trim();
  // The layout of a net has left room for a long name to break.
  if (!bounds || !name || bpmnElement?.get('net:kind')) return;
  const options = { box: UNBOUNDED_BOX, style: renderer.getExternalStyle() };
  const measure = (text: string): number => Math.ceil(renderer.getDimensions(text, options).width) + LABEL_PADDING;
  const longestWord = measure(name.split(/\s+/).join('\n'));
  const width = Math.max(bounds.width, longestWord, Math.min(measure(name), USUAL_LABEL_WIDTH));
  bounds.x -= (width - bounds.width) / 2;
  bounds.width = width;
}

/** Lets Faultline's colors win over the file's own, which show only on a light page that paints nothing. */
export function followTheme(drawn: Drawn): void {
  const paints = [
    ['fill', 'color:background-color', 'bioc:fill'],
    ['stroke', 'color:border-color', 'bioc:stroke'],
  ] as const;
  for (const [paint, standard, older] of paints) {
    const own = drawn.get(standard) ?? drawn.get(older);
    if (typeof own !== 'string') continue;
    const themed = /^#?\w+$/.test(own) ? `light-dark(${own}, var(--shape-${paint}))` : `var(--shape-${paint})`;
    drawn.set(standard, `var(--${paint}, var(--muted-${paint}, ${themed}))`);
  }
  drawn.label?.set('color:color', undefined);
}

/** A modeler's output with the file's own colors again, which matters for the shapes that it has copied. */
export function withoutTheme(xml: string): string {
  return xml.replace(/ ([\w.-]+:[\w-]+)="var\(--(?:fill|stroke), [^"]*"/g, (painted, name: string) => {
    const own = /light-dark\((#?\w+),/.exec(painted)?.[1];
    return own ? ` ${name}="${own}"` : '';
  });
}
