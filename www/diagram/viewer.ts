/** bpmn-js, set up for Faultline. */

import 'bpmn-js/dist/assets/bpmn-js.css';
import 'bpmn-js/dist/assets/diagram-js.css';
import type TextRenderer from 'bpmn-js/lib/draw/TextRenderer';
import type BpmnImporter from 'bpmn-js/lib/import/BpmnImporter';
import BpmnViewer from 'bpmn-js/lib/Viewer';
import type Canvas from 'diagram-js/lib/core/Canvas';
import type ElementFactory from 'diagram-js/lib/core/ElementFactory';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry';
import MoveCanvas from 'diagram-js/lib/navigation/movecanvas';
import ZoomScroll from 'diagram-js/lib/navigation/zoomscroll';
import './diagram.css';
import { drawLeftovers } from './leftovers';
import type { Definitions, Parsed } from './moddle';
import { normalize } from './normalize';
import { NetDrawing } from './renderers/net';
import { followTheme, resolveReferences, supplySubjects, widenLabels } from './repair';

export interface Services {
  bpmnImporter: BpmnImporter;
  canvas: Canvas;
  elementRegistry: ElementRegistry;
  elementFactory: ElementFactory;
  textRenderer: TextRenderer;
  /** Only a modeler has `ids`, to give new elements ones that are not taken. */
  moddle: { fromXML(xml: string, root: string): Promise<Parsed>; ids?: { claim(id: string, owner: unknown): void } };
}

export type Viewer = BpmnViewer<Services>;

/** A listener's priority, before or after those of bpmn-js. */
export const FIRST = 10_000;
export const LAST = 1;

/**
 * A `themed` viewer follows light and dark, and CSS paints an element by setting `--fill` and `--stroke` on it.
 * A `literal` one draws the file's own colors as they are, which a saved SVG needs.
 */
type Coloring = 'themed' | 'literal';

const THEMED_COLORS = {
  defaultFillColor: 'var(--fill, var(--shape-fill))',
  defaultStrokeColor: 'var(--stroke, var(--shape-stroke))',
  defaultLabelColor: 'var(--label, var(--shape-stroke))',
};

/** `kind` is the class of bpmn-js to use. */
export function createViewer(container: HTMLElement, coloring: Coloring, kind: unknown = BpmnViewer): Viewer {
  const viewer = new (kind as typeof BpmnViewer)<Services>({
    container,
    bpmnRenderer: coloring === 'themed' ? THEMED_COLORS : {},
    additionalModules: [MoveCanvas, ZoomScroll, NetDrawing],
  });
  viewer.on('import.render.complete', () => drawLeftovers(viewer));
  return viewer;
}

/** Reads a file for `viewer.importDefinitions`, and mends what bpmn-js would draw badly. */
export async function parseFile(
  viewer: Viewer,
  xml: string,
  coloring: Coloring,
  rename = (id: string): string => id,
): Promise<Definitions> {
  if (/<([^\s<>:]+:)?choreography[\s/>]/.test(xml)) {
    const { prepare } = await import('./renderers/choreography');
    xml = prepare(viewer, xml);
  }
  const normalized = normalize(xml);
  const parsed = await viewer.get('moddle').fromXML(normalized.xml, 'bpmn:Definitions');
  resolveReferences(parsed);
  supplySubjects(parsed.rootElement);
  for (const [id, element] of Object.entries(parsed.elementsById)) {
    const own = rename(normalized.ids.get(id) ?? id);
    element?.set('id', own);
    viewer.get('moddle').ids?.claim(own, element);
  }
  for (const { plane } of parsed.rootElement.diagrams ?? []) {
    for (const drawn of plane?.planeElement ?? []) {
      widenLabels(drawn, viewer.get('textRenderer'));
      if (coloring === 'themed') followTheme(drawn);
    }
  }
  return parsed.rootElement;
}

/** Reads the files of one model. As in the core, an id that an earlier file has too gets `@` and its file's number. */
export async function parseTogether(viewer: Viewer, texts: readonly string[]): Promise<Definitions[]> {
  const files: Definitions[] = [];
  const taken = new Set<string>();
  const rename = (id: string): string => {
    if (taken.has(id)) return `${id}@${files.length + 1}`;
    taken.add(id);
    return id;
  };
  for (const text of texts) files.push(await parseFile(viewer, text, 'themed', rename));
  return files;
}
