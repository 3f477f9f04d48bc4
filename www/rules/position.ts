import type { Position } from '../../pkg/faultline';

/** The text before, at and after a position. The core counts characters, where JavaScript counts code units. */
export function splitAt(text: string, { line, column, length }: Position): [before: string, at: string, after: string] {
  let start = column - 1;
  for (const earlier of text.split('\n').slice(0, line - 1)) start += [...earlier].length + '\n'.length;
  const characters = [...text];
  const slice = (from: number, to?: number): string => characters.slice(from, to).join('');
  return [slice(0, start), slice(start, start + length), slice(start + length)];
}
