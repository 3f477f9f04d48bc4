/** Which shape on a sheet stands for each element. */

import type { Element } from 'bpmn-js/lib/model/Types';
import { type Definitions, type Drawn, HOLDS, type Semantic } from './moddle';
import { contents, flowElementsOf } from './sheets';

export const semanticOf = (element: Element): Semantic => element.businessObject as Semantic;

/** The shapes and flows that are drawn, by id, each before those inside it. */
export function shownUnder(root: Element | undefined): Map<string, Element> {
  const shown = new Map<string, Element>();
  const visit = (element: Element): void => {
    if (element.parent && !element.labelTarget && !element.hidden) shown.set(element.id, element);
    (element.children as Element[] | undefined)?.forEach(visit);
  };
  if (root) visit(root);
  return shown;
}

/** The *holder* of an element is the innermost shape that has it inside, or that calls its process. */
export function holdersOf(shown: ReadonlyMap<string, Element>, files: readonly Definitions[]): Map<string, Element> {
  const holders = new Map<string, Element>();
  // Inner shapes come later, and so win.
  for (const shape of shown.values()) {
    for (const { id } of contents(semanticOf(shape), files)) if (id) holders.set(id, shape);
    const listed = (shape.di as Drawn | undefined)?.get(HOLDS) as string | undefined;
    for (const id of listed ? listed.split(' ') : []) holders.set(id, shape);
  }
  // A flow that is not drawn is shown at an end that is.
  for (const { id, sourceRef, targetRef } of files.flatMap(flowElementsOf)) {
    const end = shown.get(sourceRef?.id ?? '') ?? shown.get(targetRef?.id ?? '');
    if (id && end) holders.set(id, end);
  }
  return holders;
}
