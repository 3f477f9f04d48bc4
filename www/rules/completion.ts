/** Completes the name at the caret. */

import { type ElementSummary, quotedName, type Variable } from '../../pkg/faultline';
import { firstIf } from '../base/lists';
import { canHappen } from '../store/elements';
import { grammar } from './grammar';

const MOST_OFFERS = 7;

/** Outside quotes, a shorter word gets no offers. */
const SHORTEST_WORD = 2;

/** How far back the start of a word is sought. */
const LONGEST_WORD = 80;

export interface Completion {
  readonly label: string;
  readonly kind: string;
  /** The whole text with it, and where the caret then is. */
  readonly text: string;
  readonly caret: number;
}

/** The kind of each name that a rule can use: first those of variables, and then those of tasks. */
export function namesFor(variables: readonly Variable[], elements: Iterable<ElementSummary>): Map<string, string> {
  const kinds = new Map(variables.map(({ name }) => [name, 'variable']));
  const named = [...elements].filter((element) => element.name && canHappen(element));
  for (const { name, kind } of named.sort(firstIf(({ kind }) => kind === 'task'))) {
    if (!kinds.has(name)) kinds.set(name, kind.replace('-', ' '));
  }
  return kinds;
}

/** Each matches a quotation, and captures its closing mark, which is empty at the end of the text. */
const QUOTATIONS = {
  mcl: /"(?:\\.|[^"\\])*("|$)|'[^']*('|$)/gs,
  /** These quote conditions with bars, so `||` and comments are matched too, to be passed over. */
  others: /\|\||\/\/.*|"(?:\\.|[^"\\])*("|$)|\|(?:\\.|[^|\\])*(\||$)/g,
};

/** Where the quotation starts that is open at the end of `text`. */
function openQuote(text: string): number | undefined {
  const isMcl = /^[\s(]*(\[(?!\])|<(?!>)|\*|INEVITABLE)/.test(text);
  const quotations = [...text.matchAll(isMcl ? QUOTATIONS.mcl : QUOTATIONS.others)];
  return quotations.find(([, closingQuote, closingOther]) => (closingQuote ?? closingOther) === '')?.index;
}

/** The part of the text that a completion replaces. */
interface Fragment {
  readonly start: number;
  readonly end: number;
  /** The quotation mark that it begins with, or nothing. */
  readonly mark: string;
  /** What the user has typed of the name, up to the caret. */
  readonly typed: string;
}

/** The rest of the name that the caret stands in is replaced too. */
function fragmentAt(text: string, caret: number): Fragment | undefined {
  const before = text.slice(0, caret);
  const endOf = (rest: string): number =>
    caret + (new RegExp(`^${rest}`, 'u').exec(text.slice(caret))?.[0].length ?? 0);
  const letters = '[\\p{L}\\p{N}_]*';
  const quote = openQuote(before);
  if (quote !== undefined) {
    const mark = text.charAt(quote);
    return { start: quote, end: endOf(`${letters}[${mark}]`), mark, typed: before.slice(quote + 1) };
  }
  const word = /[\p{L}\p{N}_.]*$/u.exec(before.slice(-LONGEST_WORD))?.[0].replace(/^\.+/, '') ?? '';
  if (word.length < SHORTEST_WORD || grammar().keywords.includes(word.toLowerCase())) return undefined;
  return { start: caret - word.length, end: endOf(letters), mark: '', typed: word };
}

/** In quotes, any part of a name matches. Outside, only the start of one of its words does. */
export function completions(text: string, caret: number, kinds: ReadonlyMap<string, string>): Completion[] {
  const fragment = fragmentAt(text, caret);
  if (!fragment) return [];
  const { start, end, mark, typed } = fragment;
  if (!mark && kinds.has(typed)) return [];
  const wanted = typed.toLowerCase();
  const spaced = (name: string): string => ` ${name.toLowerCase()}`;
  const matching = [...kinds].filter(([name]) => spaced(name).includes(mark ? wanted : ` ${wanted}`));
  matching.sort(firstIf(([name]) => name.toLowerCase().startsWith(wanted)));
  return matching.slice(0, MOST_OFFERS).map(([label, kind]) => {
    // After a variable the caret stays inside the quotation, for its comparison.
    const isVariable = kind === 'variable';
    const head = text.slice(0, start) + (isVariable ? mark + label : quotedName(label));
    return { label, kind, text: head + (isVariable ? mark : '') + text.slice(end), caret: head.length };
  });
}
