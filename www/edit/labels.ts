/** A label that is being typed is not in the modeler's state yet. It gets there before anything else needs the diagram. */

import type { Element } from 'bpmn-js/lib/model/Types';
import { setTyped, typed } from '../store/drafts';
import { finishers, inTurn } from '../store/turns';
import type { Modeler } from './modeler';

export function keepTypedLabels(modeler: Modeler, container: HTMLElement): void {
  const box = modeler.get('directEditing');
  const finish = (): void => void (box.isActive() && box.complete());
  const life = new AbortController();
  let element = '';

  finishers.add(finish);
  addEventListener('pointerdown', ({ target }) => container.contains(target as Node) || finish(), life);
  // Nothing can be waited for when the page closes, so each letter goes into the draft.
  container.addEventListener(
    'input',
    () => box.isActive() && setTyped({ label: { element, text: box.getValue() } }),
    life,
  );
  modeler.on('directEditing.activate', ({ active }: { active: { element: Element } }) => {
    element = ((active.element.labelTarget as Element | undefined) ?? active.element).id;
  });
  modeler.on('directEditing.deactivate', forgetOnceKept);
  modeler.on('diagram.destroy', () => {
    life.abort();
    finishers.delete(finish);
  });
}

/** Firefox ends the editing as the page goes away, too late for the label to reach the diagram. */
let isPageGone = false;
addEventListener('pagehide', () => (isPageGone = true));
addEventListener('pageshow', () => (isPageGone = false));

function forgetOnceKept(): void {
  const { label } = typed.peek();
  if (label) void inTurn(() => !isPageGone && typed.peek().label === label && setTyped({ label: undefined }));
}

/** Gives the diagram the label that was being typed when its page closed. */
export function finishTypedLabel(modeler: Modeler): void {
  const { label } = typed.peek();
  const element = label && (modeler.get('elementRegistry').get(label.element) as Element | undefined);
  if (element) modeler.get('modeling').updateLabel(element, label.text);
  forgetOnceKept();
}
