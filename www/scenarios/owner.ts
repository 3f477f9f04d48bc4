/** Which diagram a scenario belongs to. Neither a file's name nor ids such as StartEvent_1 tell that by themselves. */

import type { Model } from '../store/model';

type Landmark = readonly [id: string, name: string];

export interface Owner {
  /** The name of the diagram's file. */
  readonly file: string;
  /** Some of its nodes. Without them, the scenario's own steps stand for the diagram. */
  readonly landmarks?: readonly Landmark[] | undefined;
}

const MOST_LANDMARKS = 50;

export function ownerOf({ files, elements }: Model): Owner {
  const nodes = [...elements.values()].filter(({ kind }) => !/flow|pool|lane|variable/.test(kind));
  return { file: files[0]?.name ?? '', landmarks: nodes.slice(0, MOST_LANDMARKS).map(({ id, name }) => [id, name]) };
}

function stepsOf(text: string): Landmark[] {
  try {
    const { steps } = JSON.parse(text) as { steps: { element: string; name?: string }[] };
    return [...new Map(steps.map(({ element, name = '' }) => [element, name]))];
  } catch {
    return [];
  }
}

/**
 * An edited diagram often comes back under another file name, so most of the landmarks being there is enough. Under the
 * same name, one is, and so are most of their ids. Start and end events are alike in too many diagrams to count.
 */
export function belongs(scenario: Owner & { text: string }, { files, elements }: Model): boolean {
  const landmarks = scenario.landmarks ?? stepsOf(scenario.text);
  const telling = landmarks.filter(([id]) => !/^(start|end)-event/.test(elements.get(id)?.kind ?? ''));
  const isKnown = ([id]: Landmark): boolean => elements.has(id);
  const isAlike = ([id, name]: Landmark): boolean => elements.get(id)?.name === name;
  const isMost = (test: typeof isKnown): boolean => telling.filter(test).length > telling.length / 2;
  // A damaged one is listed everywhere, so that it can be exported or deleted.
  if (!scenario.file) return true;
  if (scenario.file !== files[0]?.name) return isMost(isAlike);
  const named = landmarks.filter(([, name]) => name);
  const sharesAName = !named.length || named.some(isAlike);
  return (
    named.some((it) => telling.includes(it) && isAlike(it)) || (sharesAName && (!telling.length || isMost(isKnown)))
  );
}
