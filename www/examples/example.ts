import type { PanelName } from '../panels/state';

export interface Example {
  readonly file: string;
  /** Files of this folder that open along with it. */
  readonly along?: readonly string[];
  /** Files that its panel sets beside it. */
  readonly guests?: readonly string[];
  readonly title: string;
  readonly story: string;
  /** The text and the color of its badge. */
  readonly shows: string;
  readonly tone: 'bad' | 'warn' | 'info' | 'good';
  readonly panel?: PanelName;
}
