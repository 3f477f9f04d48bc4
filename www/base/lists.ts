/** Operations on lists that leave the given list as it is. */

/** The list with `item` at `index`. An index just past the end appends it. */
export function replaced<T>(list: readonly T[], index: number, item: T): T[] {
  return [...list.slice(0, index), item, ...list.slice(index + 1)];
}

export function removed<T>(list: readonly T[], index: number): T[] {
  return list.filter((_, position) => position !== index);
}

/** The list with `item` in place of the first that `isOld`, or else at its end. */
export function upserted<T>(list: readonly T[], item: T, isOld: (other: T) => boolean): T[] {
  const index = list.findIndex(isOld);
  return replaced(list, index < 0 ? list.length : index, item);
}

/** The items by their key, both in the order of the list. Items without a key are left out. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key | undefined): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** A comparison for sorting, which puts the items that pass the test before the others. */
export function firstIf<T>(test: (item: T) => boolean): (a: T, b: T) => number {
  return (a, b) => Number(test(b)) - Number(test(a));
}
