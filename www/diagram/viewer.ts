/** bpmn-js, set up for Faultline. */

import 'bpmn-js/dist/assets/diagram-js.css';
import 'bpmn-js/dist/assets/bpmn-js.css';
import type TextRenderer from 'bpmn-js/lib/draw/TextRenderer';
import type BpmnImporter from 'bpmn-js/lib/import/BpmnImporter';
import BpmnViewer from 'bpmn-js/lib/Viewer';
import type Canvas from 'diagram-js/lib/core/Canvas';
import type ElementFactory from 'diagram-js/lib/core/ElementFactory';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry';
import MoveCanvas from 'diagram-js/lib/navigation/movecanvas';
import ZoomScroll from 'diagram-js/lib/navigation/zoomscroll';
import { NetDrawing } from './renderers/net';
import './diagram.css';
import { disguise } from './disguise';
import { drawLeftovers } from './leftovers';
import type { Definitions, Parsed } from './moddle';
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

type Rename = (id: string) => string;

export type Viewer = BpmnViewer<Services>;

/**
 * A themed viewer follows light and dark, and CSS paints an element by setting `--fill` and `--stroke` on it.
 * Any other draws the file's own colors as literals, which a saved SVG needs. `kind` is the class of bpmn-js to use.
 */
export function createViewer(container: HTMLElement, themed: boolean, kind: unknown = BpmnViewer): Viewer {
  const bpmnRenderer = themed
    ? {
        defaultFillColor: 'var(--fill, var(--shape-fill))',
        defaultStrokeColor: 'var(--stroke, var(--shape-stroke))',
        defaultLabelColor: 'var(--label, var(--shape-stroke))',
      }
    : {};
  const viewer = new (kind as typeof BpmnViewer)<Services>({
    container,
    bpmnRenderer,
    additionalModules: [MoveCanvas, ZoomScroll, NetDrawing],
  });
  viewer.on('import.render.complete', () => drawLeftovers(viewer));
  return viewer;
}

/** Reads a file for `viewer.importDefinitions`, and mends what bpmn-js would draw badly. */
export async function parse(
  viewer: Viewer,
  xml: string,
  themed: boolean,
  rename: Rename = (id) => id,
): Promise<Definitions> {
  if (/<([^\s<>:]+:)?choreography[\s/>]/.test(xml))
    xml = (await import('./renderers/choreography')).prepare(viewer, xml);
  const readable = disguise(xml);
  const parsed = await viewer.get('moddle').fromXML(readable.xml, 'bpmn:Definitions');
  resolveReferences(parsed);
  supplySubjects(parsed.rootElement);
  for (const [id, element] of Object.entries(parsed.elementsById)) {
    const own = rename(readable.ids.get(id) ?? id);
    element?.set('id', own);
    viewer.get('moddle').ids?.claim(own, element);
  }
  for (const drawn of parsed.rootElement.diagrams?.flatMap(({ plane }) => plane?.planeElement ?? []) ?? []) {
    widenLabels(drawn, viewer.get('textRenderer'));
    if (themed) followTheme(drawn);
  }
  return parsed.rootElement;
}
