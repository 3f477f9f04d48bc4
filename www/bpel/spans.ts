/** A *span* is a range of lines in one of the source files. */

import type { Origins, Span } from '../../pkg/faultline';

export const covers = ({ first, last }: Span, line: number): boolean => first <= line && line <= last;

const lengthOf = ({ first, last }: Span): number => last - first;

/** The element that stands for the fewest lines around this one. Among equals, the first. */
export function elementAt({ elements }: Origins, file: number, line: number): string | undefined {
  const around = elements.filter(([, span]) => span.file === file && covers(span, line));
  const [innermost] = around.sort(([, a], [, b]) => lengthOf(a) - lengthOf(b));
  return innermost?.[0];
}
