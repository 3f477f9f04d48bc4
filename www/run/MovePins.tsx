/** The possible moves, as buttons on the diagram. The Run panel lists the same for the keyboard. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type { JSX } from 'preact';
import type { BranchView, MoveView } from '../../pkg/faultline';
import type { Diagram } from '../diagram/diagram';
import { Pin } from '../diagram/Pins';
import { selected } from '../store/view';
import { once } from '../ui/clicks';
import { Icon } from '../ui/Icon';
import { decide, leaveProblems, take } from './actions';
import { advice, meaning, safetyOf } from './advice';
import type { Run } from './state';

/** The moves that are clicked on this shape or flow. */
export function movesAt(diagram: Diagram, { view }: Run, id: string): MoveView[] {
  return view.moves.filter((move) => diagram.locate(move.anchor)?.id === id);
}

/** A click takes the element's move or enables its flow. Where that is not one clear thing, it asks about the element. */
export function clickElement(diagram: Diagram, run: Run, id: string): void {
  const [move, other] = movesAt(diagram, run, id);
  const branch = run.view.moves.flatMap(({ branches }) => branches).find(({ flow }) => flow === id);
  if (move || branch) leaveProblems();
  if (branch && !branch.isForced) decide(id, branch.enabled !== true);
  else if (move?.isDecided && !other) take(move);
  else selected.value = id;
}

function BranchPin({ element, branch }: { element: Element | undefined; branch: BranchView }): JSX.Element {
  const { tone, text } = meaning(advice.value?.branches.find(({ flow }) => flow === branch.flow)?.color);
  const button = (enable: boolean): JSX.Element => (
    <button
      type="button"
      tabIndex={-1}
      class={`move branch ${enable ? tone : 'plain'} ${branch.enabled === enable ? 'decided' : ''}`}
      title={`${enable ? 'Enable' : 'Disable'} ${branch.text}${enable && text ? `: ${text}` : ''}`}
      onClick={once(() => decide(branch.flow, enable))}
    >
      <Icon name={enable ? 'plus' : 'minus'} />
    </button>
  );
  return (
    <Pin element={element} corner="top-left">
      {button(true)}
      {!branch.isDefault && button(false)}
    </Pin>
  );
}

export function MovePins({ diagram, run }: { diagram: Diagram; run: Run }): JSX.Element {
  const groups = new Map<Element, number[]>();
  run.view.moves.forEach((move, index) => {
    const element = diagram.locate(move.anchor);

    if (element && (move.isDecided || element.id !== move.anchor))
      groups.set(element, [...(groups.get(element) ?? []), index]);
  });
  const branches = run.view.moves.flatMap((move) => move.branches).filter((branch) => !branch.isForced);
  return (
    <>
      {Array.from(groups, ([element, indices]) => {
        const colors = new Set(indices.map((index) => advice.value?.moves[index]));
        const { tone, icon, text } = indices.every((index) => safetyOf(index)?.risk)
          ? ({ tone: 'bad', icon: 'cross', text: 'not safe to send' } as const)
          : meaning(colors.size === 1 ? [...colors][0] : undefined);
        const title = indices.map((index) => run.view.moves[index]?.text).join('\n');
        return (
          <Pin key={element.id} element={element} corner="top-left">
            <button
              type="button"
              tabIndex={-1}
              class={`move ${tone}`}
              data-move={element.id}
              title={text ? `${title}: ${text}` : title}
              onClick={once(() => clickElement(diagram, run, element.id))}
            >
              <Icon name="play" />
              {indices.length > 1 && indices.length}
              {icon !== 'play' && (
                <span class="outlook">
                  <Icon name={icon} />
                </span>
              )}
            </button>
          </Pin>
        );
      })}
      {branches.map((branch) => (
        <BranchPin element={diagram.shown.value.get(branch.flow)} branch={branch} />
      ))}
    </>
  );
}
