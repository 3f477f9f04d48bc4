/** For a list that is a menu: its first option is a prompt, and the others stand for the `choices`. It is reset. */
export function takeChoice<T>(select: HTMLSelectElement, choices: readonly T[]): T | undefined {
  const chosen = choices[select.selectedIndex - 1];
  select.selectedIndex = 0;
  return chosen;
}
