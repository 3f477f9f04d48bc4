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
