/** The kinds of elements that the page tells apart. */

import type { ElementSummary } from '../../pkg/faultline';

type HasKind = Pick<ElementSummary, 'kind'>;

export const isFlow = ({ kind }: HasKind): boolean => kind === 'flow' || kind === 'message-flow';

export const isPoolOrLane = ({ kind }: HasKind): boolean => kind === 'pool' || kind === 'lane';

/** Whether a step of a run can be about it. */
export const canHappen = (element: HasKind): boolean => !isPoolOrLane(element) && element.kind !== 'variable';

export const isNode = (element: HasKind): boolean => canHappen(element) && !isFlow(element);

export function hasMessageFlows(elements: Iterable<HasKind>): boolean {
  return [...elements].some(({ kind }) => kind === 'message-flow');
}
