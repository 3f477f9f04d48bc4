import type { JSX } from 'preact';
import type { RunView } from '../../pkg/faultline';
import { conditionOn } from './given';

/** The condition of a flow or a node, and whether it is true now. */
export function Condition({ view, element }: { view: RunView; element: string }): JSX.Element | null {
  const condition = conditionOn(view, element);
  if (!condition) return null;
  const { text, truth } = condition;
  const words = truth === undefined ? 'not known yet' : `${truth} now`;
  return (
    <span class="condition" data-truth={String(truth ?? 'open')}>
      <code>{text}</code> <span class={`badge ${truth ? 'info' : 'plain'}`}>{words}</span>
    </span>
  );
}
