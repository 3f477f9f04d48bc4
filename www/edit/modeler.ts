/** The parts of bpmn-js's modeler that the editor works with. */

import type ModdleCopy from 'bpmn-js/lib/features/copy-paste/ModdleCopy';
import type Modeling from 'bpmn-js/lib/features/modeling/Modeling';
import type BpmnOrderingProvider from 'bpmn-js/lib/features/ordering/BpmnOrderingProvider';
import type BpmnRules from 'bpmn-js/lib/features/rules/BpmnRules';
import type { Connection, Element, Shape } from 'bpmn-js/lib/model/Types';
import type BpmnViewer from 'bpmn-js/lib/Viewer';
import type CommandStack from 'diagram-js/lib/command/CommandStack';
import type { Point } from 'diagram-js/lib/util/Types';
import type { Semantic } from '../diagram/moddle';
import type { Services } from '../diagram/viewer';

export type Modeler = BpmnViewer<
  Services & {
    bpmnOrderingProvider: BpmnOrderingProvider;
    bpmnRules: BpmnRules;
    bpmnUpdater: {
      updateParent(element: Element, oldParent?: Element): void;
      updateSemanticParent(semantic: Semantic, parent?: Semantic): void;
      updateConnectionWaypoints(connection: Connection): void;
      updateDiParent(drawn: unknown, parent: unknown): void;
    };
    commandStack: CommandStack;
    directEditing: { isActive(): boolean; getValue(): string; complete(): void };
    moddle: { create(type: string, properties: object): Semantic };
    moddleCopy: ModdleCopy;
    modeling: Modeling;
  }
>;

/** The context of the command `elements.move`. The closure is all that moves along. */
export interface Move {
  shapes: Element[];
  delta: Point;
  closure: { allShapes: Record<string, Shape | undefined>; allConnections: Record<string, Connection> };
}
