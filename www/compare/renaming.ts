/** What a comparison does with each name: compare it, hide it, or take it for a name of the other side. */

import type { Criteria, Side } from '../../pkg/faultline';

export type Treatment = 'compare' | 'hide' | { readonly takenFor: string };

/** `spellings` are those of one name on the two sides. */
export function treatmentOf({ hide = [], rename = [] }: Criteria, spellings: readonly string[]): Treatment {
  if (hide.some((name) => spellings.includes(name))) return 'hide';
  const takenFor = rename.find(([from]) => spellings.includes(from))?.[1];
  return takenFor ? { takenFor } : 'compare';
}

/** The side whose names are taken for others. Renamings stay with their file when the two are swapped. */
export function renamedSide({ rename = [], renamed }: Criteria): Side {
  return rename.length && renamed === 'new' ? 'new' : 'old';
}

/** The first of the `spellings` is the one that is written down. */
export function withTreatment(
  criteria: Criteria,
  spellings: readonly [string, string],
  treatment: Treatment,
): Criteria {
  const [name] = spellings;
  const hide = (criteria.hide ?? []).filter((hidden) => !spellings.includes(hidden));
  const rename = (criteria.rename ?? []).filter(([from]) => !spellings.includes(from));
  if (treatment === 'hide') hide.push(name);
  else if (treatment !== 'compare') rename.push([name, treatment.takenFor]);
  return { ...criteria, renamed: renamedSide(criteria), hide, rename };
}

/** Hides each of these names, unless it is part of a renaming. */
export function withHidden(criteria: Criteria, names: readonly string[]): Criteria {
  const { hide = [], rename = [] } = criteria;
  const unmatched = names.filter((name) => !rename.flat().includes(name));
  return { ...criteria, hide: [...new Set([...hide, ...unmatched])] };
}
