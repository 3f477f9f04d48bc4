/** The model that the open one is compared with, and what is asked about the two. */

import { batch, signal } from '@preact/signals';
import { array, looseObject, object, optional, picklist, string, tuple } from 'valibot';
import type { Criteria, ElementSummary, Options, ShownOutcome, Side, Summary } from '../../pkg/faultline';
import { panel } from '../panels/state';
import { showRun } from '../run/actions';
import { complain } from '../store/alerts';
import { cameFrom, goBack, openDetour } from '../store/detour';
import { hasMessageFlows } from '../store/elements';
import { FILE, saveFile } from '../store/files';
import { currentDocument, type Model, model } from '../store/model';
import { keepPart, keepSignal } from '../store/parts';
import { complainOfOpening, readModel } from '../store/reading';
import { pickFiles } from '../ui/pickFiles';
import { Connection } from '../worker/connection';
import type { ModelFile } from '../worker/protocol';

export interface Version {
  readonly files: readonly ModelFile[];
  readonly drawings: readonly string[];
  readonly role: 'choreography' | 'collaboration' | 'other';
}

export interface OtherVersion extends Version {
  readonly side: Side;
}

export const otherVersion = signal<OtherVersion | undefined>(undefined);

/** The core checks the rest. */
const CRITERIA = looseObject({ hide: optional(array(string())), rename: optional(array(tuple([string(), string()]))) });

export const criteria = signal<Criteria>({});

export const opposite = (side: Side): Side => (side === 'old' ? 'new' : 'old');

type ComparedFiles = Pick<OtherVersion, 'files' | 'side'>;

/** What a document came with, while it is read. */
let arriving: ComparedFiles | undefined;

const saveCompared = ({ files, side }: ComparedFiles): unknown => ({ files: files.map(saveFile), side });

function restoreCompared(saved: ComparedFiles | undefined): void {
  otherVersion.value = undefined;
  arriving = saved;
  if (!saved) return;
  void readVersion(saved.files).then((version) => {
    if (arriving !== saved) return;
    arriving = undefined;
    otherVersion.value ??= version && { ...version, side: saved.side };
  });
}

/** Each panel from which a comparison can begin calls this. */
export function startComparing(): void {
  keepSignal('criteria', criteria, { shape: CRITERIA });
  keepPart('compared', {
    shape: object({ files: array(FILE), side: picklist(['old', 'new']) }),
    save() {
      const compared = otherVersion.peek() ?? arriving;
      return compared && saveCompared(compared);
    },
    restore: restoreCompared,
  });
}

export function stopComparing(): void {
  otherVersion.value = undefined;
  criteria.value = {};
}

/** A renaming belongs to a file, so it changes sides with it. */
export function swapSides(): void {
  const other = otherVersion.peek();
  const asked = criteria.peek();
  batch(() => {
    otherVersion.value = other && { ...other, side: opposite(other.side) };
    criteria.value = { ...asked, renamed: asked.renamed && opposite(asked.renamed) };
  });
}

function roleOf(kind: Summary['kind'], elements: Iterable<ElementSummary>): Version['role'] {
  if (kind === 'choreography') return kind;
  return kind === 'bpmn' && hasMessageFlows(elements) ? 'collaboration' : 'other';
}

export function versionOf({ files, drawings, kind, elements }: Model): Version {
  return { files, drawings, role: roleOf(kind, elements.values()) };
}

/** Whether the two are compared by their messages. The choreography is then the old side. */
export function isConformance(one: Version, another: Version): boolean {
  const roles = [one.role, another.role];
  return roles.includes('choreography') && roles.includes('collaboration');
}

/** Those of the other version. A choreography has no network to pass on, so its peers keep the one that they save. */
export function sharedOptions(): Partial<Options> {
  const current = model.peek();
  return current && current.kind !== 'choreography' ? current.options : {};
}

/** Files that cannot be used get an alert. */
async function readVersion(given: readonly ModelFile[]): Promise<Version | undefined> {
  const reader = new Connection(() => ({ files: given, options: sharedOptions(), needsFull: true }));
  try {
    const { summary, files, leftOut } = await readModel(reader.call, given);
    const drawings = await reader.call('drawings');
    if (leftOut) complain(leftOut);
    return { files, drawings, role: roleOf(summary.kind, summary.elements) };
  } catch (error) {
    complainOfOpening(error, given);
    return undefined;
  } finally {
    reader.end();
  }
}

async function compareWith(given: ModelFile[]): Promise<void> {
  const current = model.peek();
  const version = await readVersion(given);
  if (!current || !version || currentDocument.peek() !== current.document) return;
  const prescribes = version.role === 'choreography' && isConformance(version, versionOf(current));
  batch(() => {
    otherVersion.value = { ...version, side: prescribes ? 'old' : 'new' };
    criteria.value = {};
    panel.value = 'compare';
  });
}

export const chooseOther = (): void => pickFiles(compareWith);

/** Opens the other version, to be compared with the open one. Tells whether it could. */
function changePlaces(current: Model, other: OtherVersion): Promise<boolean> {
  const compared = saveCompared({ files: current.files, side: opposite(other.side) });
  const parts = { compared, criteria: criteria.peek(), panel: 'compare' };
  const isWayBack = JSON.stringify(cameFrom.peek()?.files) === JSON.stringify(other.files.map(saveFile));
  return isWayBack ? goBack(parts) : openDetour({ files: other.files, options: sharedOptions() }, parts);
}

/** Only the open model can be stepped, so for a run of the other the two change places. */
export async function stepThrough(finding: ShownOutcome, side: Side, title: string): Promise<void> {
  const current = model.peek();
  const other = otherVersion.peek();
  if (current && other?.side === side && !(await changePlaces(current, other))) return;
  showRun(finding, title);
}
