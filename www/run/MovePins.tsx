/** The possible moves, as buttons on the diagram. The Run panel lists the same for the keyboard. */

import type { Element } from 'bpmn-js/lib/model/Types';
import type { JSX } from 'preact';
import type { BranchView, MoveView } from '../../pkg/faultline';
import { groupBy } from '../base/lists';
import type { Diagram } from '../diagram/diagram';
import { Pin } from '../diagram/Pins';
import { selected } from '../store/view';
import { once } from '../ui/clicks';
import { Icon } from '../ui/Icon';
import { decide, leaveProblems, take } from './actions';
import { advice, colorOfBranch, type Meaning, meaning, safetyOf } from './advice';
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
  if (branch && !branch.isForced) decide({ element: id, enable: !branch.enabled });
  else if (move?.isDecided && !other) take(move);
  else selected.value = id;
}

function BranchPin({ element, branch }: { element: Element | undefined; branch: BranchView }): JSX.Element {
  const { tone, text } = meaning(colorOfBranch(branch));
  const button = ({ enable }: { enable: boolean }): JSX.Element => (
    <button
      type="button"
      tabIndex={-1}
      class={`move branch ${enable ? tone : 'plain'} ${branch.enabled === enable ? 'decided' : ''}`}
      title={`${enable ? 'Enable' : 'Disable'} ${branch.text}${enable && text ? `: ${text}` : ''}`}
      onClick={once(() => decide({ element: branch.flow, enable }))}
    >
      <Icon name={enable ? 'plus' : 'minus'} />
    </button>
  );
  return (
    <Pin element={element} corner="top-left">
      {button({ enable: true })}
      {!branch.isDefault && button({ enable: false })}
    </Pin>
  );
}

/** What the moves with these indices have in common. */
function sharedMeaning(indices: readonly number[]): Meaning {
  if (indices.every((index) => safetyOf(index)?.risk)) return { tone: 'bad', icon: 'cross', text: 'not safe to send' };
  const [color, ...others] = indices.map((index) => advice.value?.moves[index]);
  return meaning(others.every((other) => other === color) ? color : undefined);
}

interface MovePinProps {
  diagram: Diagram;
  run: Run;
  element: Element;
  /** Of the moves that are clicked on the element. */
  indices: readonly number[];
}

function MovePin({ diagram, run, element, indices }: MovePinProps): JSX.Element {
  const { tone, icon, text } = sharedMeaning(indices);
  const title = indices.map((index) => run.view.moves[index]?.text).join('\n');
  return (
    <Pin element={element} corner="top-left">
      <button
        type="button"
        tabIndex={-1}
        class={`move ${tone} ${indices.every((index) => run.view.moves[index]?.isRuledOut) ? 'ruled-out' : ''}`}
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
}

export function MovePins({ diagram, run }: { diagram: Diagram; run: Run }): JSX.Element {
  const { moves } = run.view;
  // A move that is still to be decided has its buttons on its branches, unless a collapsed shape hides those.
  const pinnedAt = (index: number): Element | undefined => {
    const { anchor, isDecided } = moves[index] as MoveView;
    const element = diagram.locate(anchor);
    return isDecided || element?.id !== anchor ? element : undefined;
  };
  const branches = moves.flatMap((move) => move.branches).filter((branch) => !branch.isForced);
  return (
    <>
      {Array.from(groupBy(moves.keys(), pinnedAt), ([element, indices]) => (
        <MovePin key={element.id} diagram={diagram} run={run} element={element} indices={indices} />
      ))}
      {branches.map((branch) => (
        <BranchPin element={diagram.shown.value.get(branch.flow)} branch={branch} />
      ))}
    </>
  );
}
