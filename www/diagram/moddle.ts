/** The parts of bpmn-js's untyped object model that the page reads. */

/** The attribute of a shape that lists the ids of elements without a shape, for which it stands. */
export const HOLDS = 'drawing:holds';

interface ModdleObject {
  readonly id?: string;
  readonly $type: string;
  get(property: string): unknown;
  set(property: string, value: unknown): void;
}

export interface Semantic extends ModdleObject {
  readonly name?: string;
  readonly $parent?: Semantic;
  readonly calledElement?: string;
  readonly extensionElements?: { values?: { $type: string; processId?: string }[] };
  readonly sourceRef?: Semantic;
  readonly targetRef?: Semantic;
  readonly flowElements?: Semantic[];
  readonly participants?: Semantic[];
}

export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A shape or an edge. */
export interface Drawn extends ModdleObject {
  readonly bpmnElement?: Semantic;
  readonly bounds?: Bounds;
  readonly waypoint?: { x: number; y: number }[];
  readonly label?: ModdleObject & { bounds?: Bounds };
}

export interface BpmnDiagram extends ModdleObject {
  readonly name?: string;
  readonly plane?: { bpmnElement?: Semantic; planeElement?: Drawn[] };
}

export interface Definitions extends ModdleObject {
  readonly rootElements?: Semantic[];
  readonly diagrams?: BpmnDiagram[];
}

export interface Parsed {
  readonly rootElement: Definitions;
  readonly elementsById: Record<string, ModdleObject | undefined>;
  readonly references: { element: ModdleObject; property: string; id?: string }[];
}
