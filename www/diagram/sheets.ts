/** A sheet is one diagram of one file. */

import { localPart } from './disguise';
import type { BpmnDiagram, Definitions, Semantic } from './moddle';

export interface Sheet {
  readonly file: number;
  readonly definitions: Definitions;
  readonly diagram: BpmnDiagram;
  /** The collaboration, process or collapsed subprocess that it shows. */
  readonly subject: Semantic;
  readonly title: string;
}

function titleOf(diagram: BpmnDiagram, subject: Semantic): string {
  const pools = subject.participants?.flatMap((pool) => pool.name?.trim() || []).join(', ');
  return subject.name?.trim() || diagram.name?.trim() || pools || subject.id || 'Diagram';
}

/** The sheets, by default only those with something on them. Called processes and subprocesses come last in a file. */
export function sheetsOf(files: readonly Definitions[], withEmpty = false): Sheet[] {
  return files.flatMap((definitions, file) => {
    const sheets = (definitions.diagrams ?? []).flatMap((diagram) => {
      const subject = diagram.plane?.bpmnElement;
      if (!subject || !(withEmpty || diagram.plane.planeElement?.some((drawn) => drawn.bpmnElement))) return [];
      return { file, definitions, diagram, subject, title: titleOf(diagram, subject) };
    });
    const nodes = (definitions.rootElements ?? []).flatMap((root) => contents(root, []));
    const called = new Set(nodes.map(calledId));
    const rank = (sheet: Sheet): number => (isInner(sheet) ? 2 : Number(called.has(sheet.subject.id ?? '?')));
    return sheets.sort((a, b) => rank(a) - rank(b));
  });
}

export function isInner({ subject, definitions }: Sheet): boolean {
  return subject.$parent !== (definitions as unknown);
}

export function draws(sheet: Sheet, id: string): boolean {
  return !!sheet.diagram.plane?.planeElement?.some((drawn) => drawn.bpmnElement?.id === id);
}

/** The flow elements inside a subprocess or a call activity, at any depth. */
export function contents(element: Semantic, files: readonly Definitions[], seen = new Set<Semantic>()): Semantic[] {
  if (seen.has(element)) return [];
  seen.add(element);
  const inside = (calledBy(element, files) ?? element).flowElements ?? [];
  return inside.flatMap((child) => [child, ...contents(child, files, seen)]);
}

/** Camunda 8 names the process in an extension element. */
function calledId({ calledElement, extensionElements }: Semantic): string {
  const extension = extensionElements?.values?.find(({ $type }) => localPart($type) === 'calledElement');
  return localPart(calledElement || extension?.processId || '');
}

function calledBy(call: Semantic, files: readonly Definitions[]): Semantic | undefined {
  const id = calledId(call);
  return id ? files.flatMap((file) => file.rootElements ?? []).find((root) => root.id === id) : undefined;
}
