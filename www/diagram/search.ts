/** Finds elements by what the user types. */

import type { ElementSummary } from '../../pkg/faultline';

type Searchable = Pick<ElementSummary, 'id' | 'name'>;

/**
 * The elements that match the query in any case: first those with just that name or id, then those with it in their
 * name, and last those with it in the description that stands in for a name.
 */
export function searchElements<T extends Searchable>(
  elements: readonly T[],
  query: string,
  describe: (id: string) => string,
): T[] {
  const wanted = query.trim().toLowerCase();
  const exact: T[] = [];
  const named: T[] = [];
  const described: T[] = [];
  for (const element of elements) {
    const name = element.name.toLowerCase();
    if (name === wanted || element.id.toLowerCase() === wanted) exact.push(element);
    else if (name && name.includes(wanted)) named.push(element);
    else if (describe(element.id).toLowerCase().includes(wanted)) described.push(element);
  }
  return [...exact, ...named, ...described];
}
