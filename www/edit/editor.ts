/**
 * bpmn-js's modeler as the main diagram. What it saves is never the file: the core makes the difference between two of
 * its saves in the user's own text, which so keeps all that bpmn-js does not understand.
 */

import 'bpmn-js/dist/assets/bpmn-font/css/bpmn-codes.css';
import BpmnModeler from 'bpmn-js/lib/Modeler';
import { Diagram, type Place } from '../diagram/diagram';
import { withoutTheme } from '../diagram/repair';
import type { Sheet } from '../diagram/sheets';
import { createViewer, FIRST } from '../diagram/viewer';
import { complain, explain } from '../store/alerts';
import { edit } from '../store/edits';
import { createLane } from '../store/lane';
import type { Model } from '../store/model';
import { inTurn, settled } from '../store/turns';
import { loadModule } from '../worker/modules';
import { keepContainers } from './containers';
import { copyVendorParts } from './copies';
import './editor.css';
import { TypedLabels } from './labels';
import { handleLooseFlows, pinLooseEnds, withoutPins } from './looseFlows';
import type { Modeler } from './modeler';
import { moveWithoutLoss } from './moves';
import { editor } from './state';

const lane = createLane();

/** The file with the difference between two saves. It tries twice, since a crashed worker is started anew. */
function carry(before: string, after: string): Promise<string> {
  const call = (): Promise<string> => lane.call('withEdit', before, after);
  return call().catch(call);
}

/** The modeler's saves since one import. */
interface Saves {
  /** The state that the file has. */
  carried: string;
  /** The state after the last whole command, while that waits for its turn. */
  latest?: Promise<string>;
}

export class Editor extends Diagram {
  private readonly modeler = this.viewer as unknown as Modeler;
  /** A new object for each import, which ends the edits of the last. */
  private saves: Saves | undefined;
  /** The text that the modeler shows: the one that it has read, or that its edits led to. */
  private text: string | undefined;
  /** Whether the latest edit has reached the model, once that is known. */
  private lastEdit = Promise.resolve(true);
  private readonly labels: TypedLabels;
  private hasFailed = false;
  protected override showsEmpty = true;

  constructor(container: HTMLElement) {
    super(container, createViewer(container, 'themed', BpmnModeler));
    // So that the first edit does not wait for it.
    loadModule('full').catch(complain);
    this.modeler.on('commandStack.changed', ({ trigger }: { trigger?: string }) => {
      if (trigger === 'clear') return;
      this.camera.hold();
      this.reindex();
      this.commit();
    });
    // Undo is the page's, which also covers fixes and rules.
    this.modeler.on('keyboard.keydown', FIRST, ({ keyEvent }: { keyEvent: KeyboardEvent }) =>
      (keyEvent.ctrlKey || keyEvent.metaKey) && /^[zy]$/i.test(keyEvent.key) ? false : undefined,
    );
    this.watchForFailures();
    handleLooseFlows(this.modeler);
    moveWithoutLoss(this.modeler);
    keepContainers(this.modeler);
    copyVendorParts(this.modeler);
    this.labels = new TypedLabels(this.modeler, container, () => this.lastEdit);
  }

  /** Files that the main one calls are edited by opening them on their own. */
  override async load([text = '']: readonly string[], place?: Place): Promise<void> {
    if (text === this.text) return;
    this.text = text;
    this.saves = undefined;
    await super.load([text], place);
  }

  override async show(sheet: Sheet): Promise<void> {
    if (this.saves) await settled();
    this.saves = undefined;
    await super.show(sheet);
    pinLooseEnds(this.modeler);
    this.saves = { carried: await this.save() };
    this.labels.resume();
  }

  private async save(): Promise<string> {
    const { xml = '' } = await this.modeler.saveXML({ format: true });
    return withoutPins(withoutTheme(xml));
  }

  /** Edits that come while one is under way go into the file together. */
  private commit(): void {
    const saves = this.saves;
    if (!saves || this.hasFailed) return;
    const isQueued = !!saves.latest;
    saves.latest = this.save();
    if (isQueued) return;
    let after = saves.carried;
    const newText = async ({ texts, drawings }: Model): Promise<string> => {
      const latest = saves.latest;
      saves.latest = undefined;
      if (saves !== this.saves || !latest) return texts[0] ?? '';
      after = await latest;
      const text = await carry(saves.carried, after);
      // Otherwise another change came between, and the modeler has to read the result.
      if (saves === this.saves && drawings[0] === this.text) this.text = text;
      return text;
    };
    this.lastEdit = edit(newText).then(
      (isDone) => {
        if (isDone) saves.carried = after;
        else this.startOver('The changed diagram was not opened.');
        return isDone;
      },
      (error) => {
        this.startOver(error);
        return false;
      },
    );
  }

  /** A command that throws is left half done, and bpmn-js never again reports a change. */
  private watchForFailures(): void {
    const commands = this.modeler.get('commandStack');
    const execute = commands.execute.bind(commands);
    commands.execute = (command, context) => {
      try {
        execute(command, context);
      } catch (error) {
        this.startOver(error);
        throw error;
      }
    };
    // While it imports, bpmn-js throws for each element that it leaves out.
    this.modeler.on('error', ({ error }: { error: unknown }) => {
      if (this.saves) this.startOver(error);
    });
  }

  /** Gives way to a new modeler with the file as it is, once the edits before the failure are in it. */
  private startOver(cause: unknown): void {
    if (this.hasFailed) return;
    this.hasFailed = true;
    void inTurn(() => {
      complain(`That edit could not be made, so the diagram is as it was before it. ${explain(cause)}`);
      // The view makes a new diagram for each new class.
      if (editor.peek() === this.constructor) editor.value = class extends Editor {};
    });
  }
}
