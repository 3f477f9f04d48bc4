/**
 * Rewrites the files of which bpmn-js would lose parts: those with entities, with ids that repeat or go beyond plain
 * ASCII names, as `Prüfen` does, and with several planes in one diagram. The result is only drawn, and never saved.
 */

import { localPart, parseXml, serialize } from '../base/xml';

/** The ids that bpmn-js accepts. */
const PLAIN_ID = /^([a-z][\w.-]*:)?[a-z_][\w.-]*$/i;

/** Whether it needs no rewriting. Most files are plain, and are spared a second parse. */
function isPlain(xml: string): boolean {
  const attributes = xml.matchAll(/\sid\s*=\s*(?:"([^"]*)"|'([^']*)')/g);
  const ids = Array.from(attributes, ([, doubleQuoted, singleQuoted]) => doubleQuoted ?? singleQuoted ?? '');
  const countTags = (tag: string): number => xml.split(new RegExp(`<(?:[\\w.-]+:)?${tag}\\b`)).length;
  const hasPlainIds = ids.every((id) => PLAIN_ID.test(id)) && new Set(ids).size === ids.length;
  return hasPlainIds && !xml.includes('<!DOCTYPE') && countTags('BPMNPlane') <= countTags('BPMNDiagram');
}

function separatePlanes(root: Element): void {
  for (const plane of [...root.querySelectorAll('BPMNDiagram > BPMNPlane ~ BPMNPlane')]) {
    const diagram = plane.parentElement?.cloneNode() as Element;
    diagram.removeAttribute('id');
    root.appendChild(diagram).append(plane);
  }
}

/** Gives the second and each later element with one value of the attribute a numbered value, if that is `allowed`. */
function numberRepeats(elements: Iterable<Element>, attribute: string, allowed?: ReadonlySet<string>): void {
  const counts = new Map<string, number>();
  for (const element of elements) {
    const id = element.getAttribute(attribute) ?? '';
    const earlier = counts.get(id) ?? 0;
    const numbered = `${id}_twin_${earlier}`;
    if (earlier && (!allowed || allowed.has(numbered))) element.setAttribute(attribute, numbered);
    counts.set(id, earlier + 1);
  }
}

/** References go to the first element with an id. The second shape that names it goes to the second, and so on. */
function separateTwins(root: Element): void {
  // Tools repeat ids in their own extensions, which bpmn-js does not mind.
  const own = [...root.querySelectorAll('[id]')].filter((element) => !element.closest('extensionElements'));
  numberRepeats(own, 'id');
  const ids = new Set(own.map((element) => element.id));
  numberRepeats(root.querySelectorAll('BPMNShape, BPMNEdge'), 'bpmnElement', ids);
}

function replaceOddIds(root: Element): Map<string, string> {
  const elements = [root, ...root.querySelectorAll('*')];
  const odd = elements.map((element) => element.id.trim()).filter((id) => id && !PLAIN_ID.test(id));
  const standIns = new Map(odd.map((id, index) => [id, `faultline_stand_in_${index}`]));
  const standIn = (reference: string): string | undefined =>
    standIns.get(reference.trim()) ?? standIns.get(localPart(reference));
  for (const element of elements) {
    for (const attribute of element.attributes) {
      if (/^(id|default|bpmnElement)$|Ref$/.test(attribute.name))
        attribute.value = standIn(attribute.value) ?? attribute.value;
    }
    const reference = /^incoming$|^outgoing$|Ref$/.test(element.localName) && standIn(element.textContent);
    if (reference) element.textContent = reference;
  }
  return new Map(Array.from(standIns, ([id, other]) => [other, id]));
}

interface Normalized {
  readonly xml: string;
  /** The file's own id for each stand-in. */
  readonly ids: ReadonlyMap<string, string>;
}

export function normalize(xml: string): Normalized {
  const root = isPlain(xml) ? undefined : parseXml(xml);
  if (!root) return { xml, ids: new Map() };
  separatePlanes(root);
  separateTwins(root);
  const ids = replaceOddIds(root);
  return { xml: serialize(root), ids };
}
