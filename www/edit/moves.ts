/**
 * After a move, bpmn-js deletes or replaces whatever breaks its rules. Faulty diagrams are what users come to edit, so
 * here it does that only where the move itself has broken one.
 */

import type { Connection, Element } from 'bpmn-js/lib/model/Types';
import { FIRST, LAST } from '../diagram/viewer';
import type { Modeler, Move } from './modeler';

type Context = Move & { flawed?: Connection[] };

function keepFlawedFlows(modeler: Modeler): void {
  const rules = modeler.get('bpmnRules');
  const isFlawed = ({ type, source, target }: Connection): boolean => {
    if (type !== 'bpmn:SequenceFlow' && type !== 'bpmn:MessageFlow') return false;
    const isSequenceAllowed = !!rules.canConnectSequenceFlow(source as Element, target as Element);
    const isMessageAllowed = !!rules.canConnectMessageFlow(source as Element, target as Element);
    return type === 'bpmn:SequenceFlow'
      ? !isSequenceAllowed || isMessageAllowed
      : !isMessageAllowed || isSequenceAllowed;
  };
  modeler.on('commandStack.elements.move.preExecuted', LAST, ({ context }: { context: Context }) => {
    context.flawed = Object.values(context.closure.allConnections).filter(isFlawed);
  });
  modeler.on('commandStack.elements.move.postExecuted', FIRST, ({ context }: { context: Context }) => {
    for (const { id } of context.flawed ?? []) delete context.closure.allConnections[id];
  });
}

/** An element that stays in its container keeps its type, even if that is not allowed there. */
function keepTypes(modeler: Modeler): void {
  const rules = modeler.get('bpmnRules');
  const canReplace = rules.canReplace.bind(rules);
  let containers = new Map<Element, unknown>();
  const containerOf = (element: Element): unknown => element.host ?? element.parent;
  modeler.on('commandStack.elements.move.preExecute', FIRST, ({ context }: { context: Move }) => {
    containers = new Map(context.shapes.map((shape) => [shape, containerOf(shape)]));
  });
  modeler.on('commandStack.changed', () => containers.clear());
  const stays = (element: Element): boolean =>
    containers.has(element) && containers.get(element) === containerOf(element);
  rules.canReplace = (elements, ...rest) =>
    canReplace(
      elements.filter((element) => !stays(element)),
      ...rest,
    );
}

/** bpmn-js would point a moved association at a placeholder of its own, in place of the activity's input. */
function keepDataInputs(modeler: Modeler): void {
  modeler.on('commandStack.connection.move.executed', FIRST, ({ context }: { context: { connection: Connection } }) => {
    if (context.connection.type !== 'bpmn:DataInputAssociation') return undefined;
    modeler.get('bpmnUpdater').updateConnectionWaypoints(context.connection);
    return false;
  });
}

export function moveWithoutLoss(modeler: Modeler): void {
  keepFlawedFlows(modeler);
  keepTypes(modeler);
  keepDataInputs(modeler);
}
