/** Small changes to texts that people read. */

/** "1 step", "2,000 steps". */
export function count(amount: number | bigint, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${Number(amount) === 1 ? '' : 's'}`;
}

export function capitalized(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

/** At most `length` characters, of which the last is an ellipsis if some were cut. */
export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** "2 problems and 1 warning", from the amount of each noun. Those of which there is none are left out. */
export function counts(amounts: Record<string, number | undefined>): string {
  const parts = Object.entries(amounts).flatMap(([noun, amount]) => (amount ? count(amount, noun) : []));
  return parts.join(' and ');
}

/** Breaks a text at spaces into lines of at most `length` characters. A longer word is broken too. */
export function wrapped(text: string, length: number): string[] {
  const line = new RegExp(`\\S.{0,${length - 1}}(?= |$)|\\S{${length}}`, 'gu');
  return text.replace(/\s+/g, ' ').match(line) ?? [];
}
