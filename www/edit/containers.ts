/**
 * bpmn-js takes each element to belong to what is drawn around it. Other tools draw whole processes without a pool,
 * on the diagram of a collaboration, and the inputs and outputs of a process among its nodes.
 */

import type { Connection, Element } from 'bpmn-js/lib/model/Types';
import { is, isAny } from 'bpmn-js/lib/util/ModelUtil';
import type { Semantic } from '../diagram/moddle';
import { FIRST } from '../diagram/viewer';
import type { Modeler } from './modeler';

const needsProcess = (element: Element): boolean =>
  !element.labelTarget && isAny(element, ['bpmn:FlowNode', 'bpmn:SequenceFlow', 'bpmn:Lane']);

const hasNoPool = (element: Element, parent: unknown): boolean =>
  needsProcess(element) && is(parent as Element, 'bpmn:Collaboration');

const DATA_LISTS = [
  'dataInputs',
  'dataOutputs',
  'dataInputRefs',
  'dataOutputRefs',
  'optionalInputRefs',
  'optionalOutputRefs',
];

/** Takes a data input or output out of its specification, and out of the sets there. */
function removeData(data: Semantic): void {
  const listed = (holder: Semantic | undefined, name: string): Semantic[] => (holder?.get(name) ?? []) as Semantic[];
  const specification = data.$parent;
  for (const holder of [specification, ...listed(specification, 'inputSets'), ...listed(specification, 'outputSets')]) {
    for (const name of DATA_LISTS) {
      const list = listed(holder, name);
      if (list.includes(data)) list.splice(list.indexOf(data), 1);
    }
  }
}

/** An element without a pool stays in its process, where bpmn-js would move it into the collaboration. */
function keepSemanticParents(modeler: Modeler): void {
  const updater = modeler.get('bpmnUpdater');
  const updateParent = updater.updateParent.bind(updater);
  updater.updateParent = (element, oldParent) => {
    const { parent, source } = element as Partial<Connection>;
    const semantic = element.businessObject as Semantic;
    if (parent && parent === oldParent) return;
    if (element.labelTarget) return updateParent(element, oldParent);
    if (!parent && isAny(element, ['bpmn:DataInput', 'bpmn:DataOutput'])) {
      removeData(semantic);
    } else if (hasNoPool(element, parent)) {
      const process = semantic.$parent ?? (source?.businessObject as Semantic | undefined)?.$parent;
      updater.updateSemanticParent(semantic, process);
    } else {
      return updateParent(element, oldParent);
    }
    if (parent || (element.di as Semantic).$parent) updater.updateDiParent(element.di, parent?.di);
  };
}

/** The index with which bpmn-js draws an element above its siblings. */
const ON_TOP = -1;

export function keepContainers(modeler: Modeler): void {
  keepSemanticParents(modeler);

  const ordering = modeler.get('bpmnOrderingProvider');
  const getOrdering = ordering.getOrdering.bind(ordering);
  ordering.getOrdering = (element, parent) =>
    hasNoPool(element as Element, parent) ? { parent: parent as Element, index: ON_TOP } : getOrdering(element, parent);

  modeler.on(
    'commandStack.elements.move.canExecute',
    FIRST,
    ({ context }: { context: { shapes: Element[]; target?: Element } }) => {
      const stays = (shape: Element): boolean =>
        shape.parent === context.target && !shape.host && hasNoPool(shape, shape.parent);
      return context.shapes.every(stays) || undefined;
    },
  );

  // With the last pool goes the collaboration, which would leave all those processes as one.
  modeler.on(
    'commandStack.shape.delete.postExecute',
    FIRST,
    ({ context }: { context: { collaborationRoot?: Element } }) => {
      if ((context.collaborationRoot?.children as Element[] | undefined)?.some(needsProcess))
        delete context.collaborationRoot;
    },
  );
}
