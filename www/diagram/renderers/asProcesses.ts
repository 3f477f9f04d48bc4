/**
 * bpmn-js draws no choreographies. So it is handed each as a process, whose shapes say which bands they have.
 * Sheets, collapsed activities and calls then work as they do for processes. None of this is ever saved.
 */

import { groupBy } from '../../base/lists';
import { localPart, parseXml, serialize } from '../../base/xml';
import { HOLDS } from '../moddle';
import { bandsOf, childrenNamed, type FileIndex } from './bands';

const MODEL = 'http://www.omg.org/spec/BPMN/20100524/MODEL';
const OWN = 'urn:faultline:drawing';

/** The attribute of a shape that holds its bands as JSON. */
export const BANDS = 'drawing:bands';

const STAND_INS: Record<string, string | undefined> = {
  choreography: 'process',
  choreographyTask: 'task',
  subChoreography: 'subProcess',
  callChoreography: 'callActivity',
};

/** Replaces the element by one of a process, with the same attributes and content. */
function standIn(element: Element, name: string): void {
  const create = (tag: string): Element =>
    element.ownerDocument.createElementNS(MODEL, element.prefix ? `${element.prefix}:${tag}` : tag);
  const other = create(name);
  for (const attribute of [...element.attributes]) other.setAttributeNodeNS(element.removeAttributeNode(attribute));
  const called = other.getAttribute('calledChoreographyRef');
  if (called) other.setAttribute('calledElement', called);
  const loop = other.getAttribute('loopType');
  if (loop === 'Standard') other.append(create('standardLoopCharacteristics'));
  if (loop?.startsWith('MultiInstance')) {
    const marker = other.appendChild(create('multiInstanceLoopCharacteristics'));
    marker.setAttribute('isSequential', String(loop.endsWith('Sequential')));
  }
  other.append(...[...element.children].filter(({ localName }) => !/^(participant|messageFlow)/.test(localName)));
  element.replaceWith(other);
}

function indexOf(root: Element, shapes: readonly Element[]): FileIndex {
  // Backwards, so that the first of several elements with one id wins.
  const byId = new Map([...root.querySelectorAll('[id]')].reverse().map((element) => [element.id.trim(), element]));
  const find: FileIndex['find'] = (reference) =>
    byId.get(reference?.trim() ?? '') ?? byId.get(localPart(reference ?? ''));
  return { find, drawn: new Set(shapes.map((shape) => find(shape.getAttribute('bpmnElement')))) };
}

/** Takes out the shapes of bands, and has the shape of each activity describe its bands and messages instead. */
function foldBandsIntoShapes(root: Element): void {
  const shapes = [...root.querySelectorAll('BPMNShape')];
  const file = indexOf(root, shapes);
  const bandShapes = shapes.filter((shape) => shape.matches('[choreographyActivityShape], [participantBandKind]'));
  const bandShapesOf = groupBy(bandShapes, (band) => file.find(band.getAttribute('choreographyActivityShape')));
  for (const band of bandShapes) band.remove();
  root.setAttributeNS('http://www.w3.org/2000/xmlns/', 'xmlns:drawing', OWN);
  for (const shape of shapes) {
    const activity = file.find(shape.getAttribute('bpmnElement'));
    if (!activity || !STAND_INS[activity.localName]) continue;
    shape.setAttributeNS(OWN, BANDS, JSON.stringify(bandsOf(activity, shape, bandShapesOf.get(shape) ?? [], file)));
    // Eclipse's modeler calls a sub-choreography expanded even where its content is another choreography.
    const hasContent = activity.querySelector('sequenceFlow, choreographyTask, subChoreography, startEvent');
    if (!hasContent) shape.removeAttribute('isExpanded');
    const messages = childrenNamed(activity, 'messageFlowRef').map(({ textContent }) => localPart(textContent));
    shape.setAttributeNS(OWN, HOLDS, messages.join(' '));
  }
}

export function asProcesses(xml: string): string {
  const root = parseXml(xml);
  if (!root) return xml;
  foldBandsIntoShapes(root);
  for (const element of [...root.getElementsByTagNameNS(MODEL, '*')]) {
    const name = STAND_INS[element.localName];
    if (name) standIn(element, name);
  }
  return serialize(root);
}
