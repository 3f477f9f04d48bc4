/** Asking the user for an element. */

import { signal } from '@preact/signals';
import type { ElementSummary } from '../../pkg/faultline';
import { model } from '../store/model';

export interface PickRequest {
  readonly prompt: string;
  readonly accepts: (element: ElementSummary) => boolean;
  /** Ends the pick, with an element or without. */
  readonly answer: (element?: ElementSummary) => void;
}

/** While this is set, a click on the diagram answers it and does not step. */
export const picking = signal<PickRequest | undefined>(undefined);

/** The user clicks an element or finds it by name. Undefined if they give up, or another pick or model comes first. */
export function pickElement(prompt: string, accepts: PickRequest['accepts']): Promise<ElementSummary | undefined> {
  picking.peek()?.answer();
  return new Promise((resolve) => {
    const answer: PickRequest['answer'] = (element) => {
      picking.value = undefined;
      resolve(element);
    };
    picking.value = { prompt, accepts, answer };
  });
}

export function startPicking(): void {
  model.subscribe(() => picking.peek()?.answer());
}
