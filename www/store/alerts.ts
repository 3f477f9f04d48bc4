/** Messages that float over the page. */

import { signal } from '@preact/signals';
import { Cancelled, Refusal } from '../worker/errors';

export interface Alert {
  readonly text: string;
  /** An error stays until it is dismissed. A notice goes by itself. */
  readonly kind: 'error' | 'notice';
}

const NOTICE_MS = 5000;
const MOST_SHOWN = 4;

export const alerts = signal<readonly Alert[]>([]);

export function dismiss(alert: Alert): void {
  alerts.value = alerts.peek().filter((other) => other !== alert);
}

function show(alert: Alert): void {
  const others = alerts.peek().filter(({ text }) => text !== alert.text);
  alerts.value = [...others, alert].slice(-MOST_SHOWN);
}

export function notify(text: string): void {
  const alert: Alert = { text, kind: 'notice' };
  show(alert);
  setTimeout(() => dismiss(alert), NOTICE_MS);
}

/** An error as a sentence, with its place in the input if it has one. */
export function explain(error: unknown): string {
  const position = error instanceof Refusal ? error.position : undefined;
  const message = error instanceof Error ? error.message : String(error);
  return position ? `Line ${position.line}, column ${position.column}: ${message}` : message;
}

/** Shows an error or a text, after a sentence about what failed. Cancelling is no error. */
export function complain(error: unknown, context = ''): void {
  if (!(error instanceof Cancelled)) show({ text: `${context} ${explain(error)}`.trim(), kind: 'error' });
}
