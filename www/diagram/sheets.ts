/** A *sheet* is one diagram of one file. */

import { localPart } from '../base/xml';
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

/** The sheets, by default only those with something on them. In each file, called processes and then subprocesses come last. */
export function sheetsOf(files: readonly Definitions[], { withEmpty = false } = {}): Sheet[] {
  return files.flatMap((definitions, file) => {
    const sheets: Sheet[] = [];
    for (const diagram of definitions.diagrams ?? []) {
      const subject = diagram.plane?.bpmnElement;
      const isEmpty = !diagram.plane?.planeElement?.some((drawn) => drawn.bpmnElement);
      if (subject && (withEmpty || !isEmpty)) {
        sheets.push({ file, definitions, diagram, subject, title: titleOf(diagram, subject) });
      }
    }
    const called = new Set(flowElementsOf(definitions).map(calledId));
    const isCalled = ({ subject }: Sheet): boolean => !!subject.id && called.has(subject.id);
    const outer = sheets.filter((sheet) => !isInner(sheet));
    return [...outer.filter((sheet) => !isCalled(sheet)), ...outer.filter(isCalled), ...sheets.filter(isInner)];
  });
}

/** Whether it shows the inside of a subprocess. */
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

/** Those of all processes of the file, at any depth. */
export function flowElementsOf({ rootElements = [] }: Definitions): Semantic[] {
  return rootElements.flatMap((root) => contents(root, []));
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
