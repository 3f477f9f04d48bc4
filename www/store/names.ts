/** What the page calls the open model and its elements. */

import { capitalized } from '../base/text';
import { model } from './model';

/** A rule names an element by its id where its name is shared or missing. This is how a sentence refers to that one. */
export function phraseFor(id: string): string | undefined {
  const element = model.value?.elements.get(id);
  return element && element.name !== id ? element.phrase : undefined;
}

/** The text of a rule for people to read: with phrases in place of ids. */
export function withPhrases(text: string): string {
  return text.replace(/"([^"]*)"/g, (quoted, id: string) => phraseFor(id) ?? quoted);
}

/** The main file's name without its extension, to name downloads after. */
export function baseName(): string {
  return model.value?.files[0]?.name.replace(/\.[^.]*$/, '') ?? 'diagram';
}

/** An element's name, or a description of it if it has none. */
export function nameOf(id: string): string {
  const element = model.value?.elements.get(id);
  if (!element) return id;
  return element.name || capitalized(element.phrase.replace(/^the /, ''));
}
