/** The model that the open one is compared with, and what is asked about the two. */

import { batch, signal } from '@preact/signals';
import { array, looseObject, object, optional, picklist, string, tuple } from 'valibot';
import type { Criteria, Options, Side, ShownOutcome, Summary } from '../../pkg/faultline';
import { showRun } from '../run/actions';
import { complain } from '../store/alerts';
import { cameFrom, goBack, openDetour } from '../store/detour';
import { FILE, saveFile } from '../store/files';
import { type Model, model } from '../store/model';
import { keepPart, kept } from '../store/parts';
import { currentDocument, panel } from '../store/view';
import { pickFiles } from '../ui/pickFiles';
import { Connection } from '../worker/connection';
import type { ModelFile } from '../worker/protocol';

export interface Version {
  readonly files: readonly ModelFile[];
  readonly drawings: readonly string[];
  readonly role: 'choreography' | 'collaboration' | 'other';
}

export const other = signal<(Version & { readonly side: Side }) | undefined>(undefined);

/** The core checks the rest. */
const CRITERIA = looseObject({ hide: optional(array(string())), rename: optional(array(tuple([string(), string()]))) });

export const criteria = kept<Criteria>('criteria', CRITERIA, {});

type Compared = Pick<Version, 'files'> & { readonly side: Side };

/** What a document came with, while it is read. */
let arriving: Compared | undefined;

const saveCompared = ({ files, side }: Compared): unknown => ({ files: files.map(saveFile), side });

keepPart('compared', {
  shape: object({ files: array(FILE), side: picklist(['old', 'new']) }),
  save() {
    const compared = other.peek() ?? arriving;
    return compared && saveCompared(compared);
  },
  restore(saved) {
    other.value = undefined;
    arriving = saved;
    if (!saved) return;
    void read(saved.files).then((version) => {
      if (arriving !== saved) return;
      arriving = undefined;
      other.value ??= version && { ...version, side: saved.side };
    });
  },
});

export const opposite = (side: Side): Side => (side === 'old' ? 'new' : 'old');

/** A renaming belongs to a file, so it changes sides with it. */
export function swapSides(): void {
  const [away, asked] = [other.peek(), criteria.peek()];
  batch(() => {
    other.value = away && { ...away, side: opposite(away.side) };
    criteria.value = { ...asked, renamed: asked.renamed && opposite(asked.renamed) };
  });
}

function roleOf(kind: Summary['kind'], elements: Summary['elements']): Version['role'] {
  if (kind === 'choreography') return kind;
  return kind === 'bpmn' && elements.some((element) => element.kind === 'message-flow') ? 'collaboration' : 'other';
}

export function versionOf({ files, drawings, kind, elements }: Model): Version {
  return { files, drawings, role: roleOf(kind, [...elements.values()]) };
}

/** Whether the two are compared by their messages. The choreography is then the old side. */
export function isConformance(one: Version, another: Version): boolean {
  return [one.role, another.role].sort().join() === 'choreography,collaboration';
}

/** Those of the other version. A choreography has no network to pass on, so its peers keep the one that they save. */
export function sharedOptions(): Partial<Options> {
  const current = model.peek();
  return current && current.kind !== 'choreography' ? current.options : {};
}

/** Files that cannot be used get an alert. */
async function read(given: readonly ModelFile[]): Promise<Version | undefined> {
  const reader = new Connection(() => ({ files: given, options: sharedOptions(), needsFull: true }));
  try {
    const [{ kind, elements }, used, drawings, leftOut] = await Promise.all([
      reader.call('summary'),
      reader.call('used'),
      reader.call('drawings'),
      reader.call('leftOut'),
    ]);
    if (leftOut.length) complain(leftOut.join(' '));
    return { files: [...used].flatMap((index) => given[index] ?? []), drawings, role: roleOf(kind, elements) };
  } catch (error) {
    complain(error, `${given.map(({ name }) => name).join(', ')} could not be opened.`);
    return undefined;
  } finally {
    reader.end();
  }
}

async function compareWith(given: ModelFile[]): Promise<void> {
  const [current, version] = [model.peek(), await read(given)];
  if (!current || !version || currentDocument.peek() !== current.document) return;
  const isBlueprint = version.role === 'choreography' && isConformance(version, versionOf(current));
  batch(() => {
    other.value = { ...version, side: isBlueprint ? 'old' : 'new' };
    criteria.value = {};
    panel.value = 'compare';
  });
}

export const chooseOther = (): void => pickFiles(compareWith);

/** Only the open model can be stepped, so for a run of the other the two change places. */
export async function stepThrough(finding: ShownOutcome, side: Side, title: string): Promise<void> {
  const [current, away] = [model.peek(), other.peek()];
  if (current && away && away.side === side) {
    const compared = saveCompared({ files: current.files, side: opposite(side) });
    const parts = { compared, criteria: criteria.peek(), panel: 'compare' };
    const isWayBack = JSON.stringify(cameFrom.peek()?.files) === JSON.stringify(away.files.map(saveFile));
    if (!(await (isWayBack ? goBack(parts) : openDetour({ files: away.files, options: sharedOptions() }, parts))))
      return;
  }
  showRun(finding, title);
}
