/** The modeler handles only flows with two ends. A missing end gets a pin: a point that is in no diagram and no file. */

import type { Connection, Element, Shape } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import type { Semantic } from '../diagram/moddle';
import { FIRST, LAST } from '../diagram/viewer';
import type { Modeler, Move } from './modeler';

/** The id of an end that the flow lacks in the file too, and not just in the drawing. */
const NOWHERE = 'faultline_loose_end';

const pins = new WeakSet<Element>();

const isPin = (end: Element): boolean => pins.has(end);
const endsOf = (flow: Connection): Shape[] => [flow.source, flow.target] as Shape[];

/** To be called after each import. */
export function pinLooseEnds(modeler: Modeler): void {
  const pin = (flow: Semantic, reference: string, { x, y }: Point): Shape => {
    if (!flow.get(reference)) flow.set(reference, modeler.get('moddle').create('bpmn:Task', { id: NOWHERE }));
    const businessObject = flow.get(reference) as Semantic;
    const shape = modeler.get('elementFactory').createShape({ type: businessObject.$type, businessObject }) as Shape;
    pins.add(Object.assign(shape, { x, y, width: 1, height: 1 }));
    return shape;
  };
  for (const flow of modeler.get('elementRegistry').getAll() as Partial<Connection>[]) {
    const first = flow.waypoints?.[0];
    const last = flow.waypoints?.at(-1);
    if (first) flow.source ??= pin(flow.businessObject as Semantic, 'sourceRef', first);
    if (last) flow.target ??= pin(flow.businessObject as Semantic, 'targetRef', last);
  }
}

/** What the modeler saved, with the loose ends loose again. */
export const withoutPins = (xml: string): string => xml.replace(new RegExp(` \\w+Ref="${NOWHERE}"`, 'g'), '');

/** A loose flow moves as a whole with its pool, or when it is selected together with the end that it has. */
function movesWhole(flow: Connection, { shapes, closure: { allShapes } }: Move): boolean {
  const isTaken = shapes.includes(flow) || !!allShapes[flow.parent?.id ?? ''];
  return isTaken && endsOf(flow).some(isPin) && endsOf(flow).every((end) => isPin(end) || allShapes[end.id]);
}

export function handleLooseFlows(modeler: Modeler): void {
  modeler.on('commandStack.elements.move.preExecuted', LAST, ({ context }: { context: Move }) => {
    const { closure, delta } = context;
    for (const flow of Object.values(closure.allConnections).filter((flow) => movesWhole(flow, context))) {
      delete closure.allConnections[flow.id];
      for (const pin of endsOf(flow).filter(isPin)) Object.assign(pin, { x: pin.x + delta.x, y: pin.y + delta.y });
      modeler.get('modeling').moveConnection(flow, delta);
    }
  });
  // A drag starts only from ends that the rules allow, which a loose one is not.
  modeler.on(
    'commandStack.connection.reconnect.canExecute',
    FIRST,
    ({ context }: { context: { connection: Connection; source: unknown; target: unknown } }) => {
      const { connection, source, target } = context;
      return source === connection.source && target === connection.target ? { type: connection.type } : undefined;
    },
  );
}
