/** Which diagram a scenario belongs to. Neither a file's name nor ids such as StartEvent_1 tell that by themselves. */

import { isNode } from '../store/elements';
import type { Model } from '../store/model';

/** A *landmark* is a node by which a diagram is recognized. */
type Landmark = readonly [id: string, name: string];

export interface Owner {
  /** The name of the diagram's file. */
  readonly file: string;
  /** Some of its nodes. Without them, the scenario's own steps stand for the diagram. */
  readonly landmarks?: readonly Landmark[] | undefined;
}

const MOST_LANDMARKS = 50;

type Diagram = Pick<Model, 'files' | 'elements'>;

export function ownerOf({ files, elements }: Diagram): Owner {
  const nodes = [...elements.values()].filter(isNode);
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
export function belongs(scenario: Owner & { text: string }, { files, elements }: Diagram): boolean {
  // A damaged one is listed everywhere, so that it can be exported or deleted.
  if (!scenario.file) return true;
  const landmarks = scenario.landmarks ?? stepsOf(scenario.text);
  const distinctive = landmarks.filter(([id]) => !/^(start|end)-event/.test(elements.get(id)?.kind ?? ''));
  const hasId = ([id]: Landmark): boolean => elements.has(id);
  const hasIdAndName = ([id, name]: Landmark): boolean => elements.get(id)?.name === name;
  const holdsForMost = (test: typeof hasId): boolean => distinctive.filter(test).length > distinctive.length / 2;
  if (scenario.file !== files[0]?.name) return holdsForMost(hasIdAndName);

  const isNamed = ([, name]: Landmark): boolean => name !== '';
  if (distinctive.filter(isNamed).some(hasIdAndName)) return true;
  // Modelers number their ids alike, so those count only where the names do not all differ.
  const named = landmarks.filter(isNamed);
  const sharesAName = !named.length || named.some(hasIdAndName);
  return sharesAName && (!distinctive.length || holdsForMost(hasId));
}
