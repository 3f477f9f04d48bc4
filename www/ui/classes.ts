/** The value of a `class` attribute, with each name whose condition holds. */
export function classes(conditions: Record<string, boolean>): string {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(' ');
}
