/**
 * bpmn-js draws only what it reaches from a diagram's own process, and only flows and boundary events that are attached.
 * Some tools save diagrams that break the first rule, and a loose flow is just what the user needs to see. So whatever
 * has a place on a diagram and was left out is drawn afterwards.
 */

import type { Root, Shape } from 'bpmn-js/lib/model/Types';
import type { BpmnDiagram, Drawn, Semantic } from './moddle';
import type { Viewer } from './viewer';

const area = ({ bounds }: Drawn): number => (bounds ? bounds.width * bounds.height : 0);

/** The pool or open subprocess that the element is in, so that the two move together. */
function containerOf({ $parent: scope }: Semantic, root: Root): Root {
  if (!scope) return root;
  const holds = ({ businessObject, collapsed }: Shape): boolean =>
    !collapsed && (businessObject === scope || (businessObject as Semantic).get('processRef') === scope);
  // Level by level, from the outside in.
  let shapes = root.children as Shape[];
  while (shapes.length) {
    const container = shapes.find(holds);
    if (container) return container;
    shapes = shapes.flatMap(({ children = [] }) => children as Shape[]);
  }
  return root;
}

function drawUnattached(viewer: Viewer, semantic: Semantic, di: Drawn, container: Root): void {
  const canvas = viewer.get('canvas');
  const factory = viewer.get('elementFactory');
  const base = { id: semantic.id, type: semantic.$type, businessObject: semantic, di };
  const waypoints = di.waypoint?.map(({ x, y }) => ({ x, y })) ?? [];
  if (waypoints.length > 1 && /Flow$/.test(semantic.$type)) {
    const shapeOf = (end: Semantic | undefined): Shape | undefined =>
      viewer.get('elementRegistry').get(end?.id ?? '') as Shape | undefined;
    const ends = { source: shapeOf(semantic.sourceRef), target: shapeOf(semantic.targetRef) };
    canvas.addConnection(factory.createConnection({ ...base, waypoints, ...ends }), container);
  } else if (di.bounds && semantic.$type === 'bpmn:BoundaryEvent') {
    const { x, y, width, height } = di.bounds;
    canvas.addShape(factory.createShape({ ...base, x, y, width, height }), container);
  }
}

const DRAWN_TYPES = /(Task|Event|Gateway|Flow|Process|Activity|Transaction|Participant|Lane)$/;

function draw(viewer: Viewer, di: Drawn, root: Root): void {
  const semantic = di.bpmnElement;
  const registry = viewer.get('elementRegistry');
  if (!semantic?.id || registry.get(semantic.id) || !DRAWN_TYPES.test(semantic.$type)) return;
  const container = containerOf(semantic, root);
  try {
    viewer.get('bpmnImporter').add(semantic, di, container as never);
  } catch {
    if (!registry.get(semantic.id)) drawUnattached(viewer, semantic, di, container);
  }
}

export function drawLeftovers(viewer: Viewer): void {
  for (const root of viewer.get('canvas').getRootElements() as Root[]) {
    const all = (root.di as BpmnDiagram['plane'])?.planeElement ?? [];
    // Large shapes go below small ones, and flows come last.
    for (const di of all.toSorted((a, b) => area(b) - area(a))) draw(viewer, di, root);
  }
}
