/**
 * A label that is being typed is not in the modeler's state yet. The draft holds it until its edit has reached the
 * model, and it is handed in before anything else needs the diagram.
 */

import type { Element } from 'bpmn-js/lib/model/Types';
import { type InferOutput, is, object, string } from 'valibot';
import { setTyped, typedUnder } from '../store/drafts';
import { beforeSettling } from '../store/turns';
import type { Modeler } from './modeler';

const LABEL = object({ element: string(), text: string() });

type Label = InferOutput<typeof LABEL>;

function typedLabel(): Label | undefined {
  const label = typedUnder('label');
  return is(LABEL, label) ? label : undefined;
}

/** Labels that a modeler of this page was given. If that edit failed, the user was told, and it is not made again. */
const handedIn = new WeakSet<Label>();

export class TypedLabels {
  /** `lastEdit` tells, once that is known, whether the modeler's latest edit has reached the model. */
  constructor(
    private readonly modeler: Modeler,
    container: HTMLElement,
    private readonly lastEdit: () => Promise<boolean>,
  ) {
    const box = modeler.get('directEditing');
    const finish = (): void => {
      if (box.isActive()) box.complete();
    };
    const finishIfOutside = ({ target }: Event): void => {
      if (!container.contains(target as Node)) finish();
    };
    let element = '';
    // Nothing can be waited for when the page closes, so each letter goes into the draft.
    const keepLetters = (): void => {
      if (box.isActive()) setTyped('label', { element, text: box.getValue() } satisfies Label);
    };

    const life = new AbortController();
    const stopFinishing = beforeSettling(finish);
    addEventListener('pointerdown', finishIfOutside, life);
    container.addEventListener('input', keepLetters, life);
    modeler.on('directEditing.activate', ({ active }: { active: { element: Element } }) => {
      element = ((active.element.labelTarget as Element | undefined) ?? active.element).id;
    });
    modeler.on('directEditing.deactivate', () => void this.forgetOnceInModel());
    modeler.on('diagram.destroy', () => {
      life.abort();
      stopFinishing();
    });
  }

  /** Gives the diagram the label that was being typed when its page closed. */
  resume(): void {
    const label = typedLabel();
    if (label && !handedIn.has(label)) {
      const element = this.modeler.get('elementRegistry').get(label.element) as Element | undefined;
      if (element) this.modeler.get('modeling').updateLabel(element, label.text);
    }
    void this.forgetOnceInModel();
  }

  private async forgetOnceInModel(): Promise<void> {
    const label = typedLabel();
    if (!label) return;
    handedIn.add(label);
    // bpmn-js closes the box in the middle of the label's command, before the editor has heard of that.
    await Promise.resolve();
    if ((await this.lastEdit()) && typedLabel() === label) setTyped('label', undefined);
  }
}
