/**
 * bpmn-js's modeler as the main diagram. What it saves is never the file: the core makes the difference between two of
 * its saves in the user's own text, which so keeps all that bpmn-js does not understand.
 */

import 'bpmn-js/dist/assets/bpmn-font/css/bpmn-codes.css';
import BpmnModeler from 'bpmn-js/lib/Modeler';
import type { Connection, Shape } from 'bpmn-js/lib/model/Types';
import type { Point } from 'diagram-js/lib/util/Types';
import { Diagram, type Place } from '../diagram/diagram';
import { withoutTheme } from '../diagram/repair';
import type { Sheet } from '../diagram/sheets';
import { createViewer } from '../diagram/viewer';
import { complain } from '../store/alerts';
import { edit } from '../store/edits';
import type { Model } from '../store/model';
import { createLane } from '../store/lane';
import { settled } from '../store/turns';
import { loadModule } from '../worker/modules';
import './editor.css';

/** Before the modeler's own listeners. */
const FIRST = 10_000;

interface Reconnection {
  connection: Connection;
  source: unknown;
  target: unknown;
}

const lane = createLane();

/** A worker that has crashed, or was ended by a change of settings, is started anew by the next call. */
function carry(before: string, after: string): Promise<string> {
  const call = (): Promise<string> => lane.call('withEdit', before, after);
  return call().catch(call);
}

export class Editor extends Diagram {
  /** The modeler's state as the file has it. It is a new object for each import, which ends the edits of the last. */
  private carried: { xml: string } | undefined;
  /** The text that the modeler shows: the one that it has read, or that its edits led to. */
  private text: string | undefined;
  private isQueued = false;
  protected override showsEmpty = true;

  constructor(container: HTMLElement) {
    super(container, createViewer(container, true, BpmnModeler));
    // So that the first edit does not wait for it.
    loadModule('full').catch(complain);
    this.viewer.on('commandStack.changed', ({ trigger }: { trigger?: string }) => {
      if (trigger === 'clear') return;
      this.camera.hold();
      this.survey();
      this.commit();
    });
    // A name that is being typed would be lost to a click on Done or Save.
    const naming = this.viewer.get<{ isActive(): boolean; complete(): void }>('directEditing');
    const leave = ({ target }: Event): void => {
      if (naming.isActive() && !container.contains(target as Node)) naming.complete();
    };
    addEventListener('pointerdown', leave);
    this.viewer.on('diagram.destroy', () => removeEventListener('pointerdown', leave));
    // A drag starts only from ends that the rules allow, which a loose one is not.
    this.viewer.on('commandStack.connection.reconnect.canExecute', FIRST, ({ context }: { context: Reconnection }) => {
      const { connection, source, target } = context;
      return source === connection.source && target === connection.target ? { type: connection.type } : undefined;
    });
    // Undo is the page's, which also covers fixes and rules.
    this.viewer.on('keyboard.keydown', FIRST, ({ keyEvent }: { keyEvent: KeyboardEvent }) =>
      (keyEvent.ctrlKey || keyEvent.metaKey) && /^[zy]$/i.test(keyEvent.key) ? false : undefined,
    );
  }

  /** Files that the main one calls are edited by opening them on their own. */
  override async load([text = '']: readonly string[], place?: Place): Promise<void> {
    if (text === this.text) return;
    [this.text, this.carried] = [text, undefined];
    await super.load([text], place);
  }

  override async show(sheet: Sheet): Promise<void> {
    if (this.carried) await settled();
    await super.show(sheet);
    this.pinLooseEnds();
    this.carried = { xml: await this.save() };
  }

  /** The modeler can drag or delete only a flow with two ends. A loose one gets a point that is in no diagram. */
  private pinLooseEnds(): void {
    for (const flow of this.viewer.get('elementRegistry').getAll() as Partial<Connection>[]) {
      const [first, last] = [flow.waypoints?.[0], flow.waypoints?.at(-1)];
      const pin = ({ x, y }: Point): Shape =>
        this.viewer.get('elementFactory').createShape({ type: 'bpmn:Task', x, y, width: 1, height: 1 }) as Shape;
      if (first) flow.source ??= pin(first);
      if (last) flow.target ??= pin(last);
    }
  }

  private async save(): Promise<string> {
    return withoutTheme((await this.viewer.saveXML({ format: true })).xml ?? '');
  }

  /** Edits that come while one is under way go into the file together. */
  private commit(): void {
    const carried = this.carried;
    if (!carried || this.isQueued) return;
    this.isQueued = true;
    let after = carried.xml;
    const newText = async ({ texts, drawings }: Model): Promise<string> => {
      this.isQueued = false;
      if (carried !== this.carried) return texts[0] ?? '';
      after = await this.save();
      const text = await carry(carried.xml, after);
      // Otherwise another change came between, and the modeler has to read the result.
      if (carried === this.carried && drawings[0] === this.text) this.text = text;
      return text;
    };
    edit(newText).then(
      (isDone) => isDone && (carried.xml = after),
      (error) => complain(error, 'This edit is not in the file yet, and is tried again with the next one.'),
    );
  }
}
