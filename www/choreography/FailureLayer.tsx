/** A failing run on the diagram: its messages are numbered, and what the sender should have awaited is marked. */

import { createPortal, type JSX } from 'preact';
import { groupBy } from '../base/lists';
import type { Diagram } from '../diagram/diagram';
import { useMark } from '../diagram/marks';
import { Pin, PinLayer } from '../diagram/Pins';
import type { Failure } from './state';

/** A task in a loop shows only its last rounds. */
const MOST_NUMBERS = 4;

export function FailureLayer({ diagram, failure }: { diagram: Diagram; failure: Failure }): JSX.Element {
  const { finding, chart } = failure;
  const [culprit, ...causes] = diagram.locateIds(finding.elements);
  useMark(diagram, [culprit], 'peer-fault');
  useMark(
    diagram,
    causes.filter((id) => id !== culprit),
    'peer-cause',
  );

  const sendings = (chart?.rows ?? []).filter(({ sends }) => sends);
  const numbered = sendings.map((row, index) => ({ ...row, number: index + 1 }));
  const pins = groupBy(numbered, ({ task }) => diagram.locate(task));
  return createPortal(
    <>
      <div class="mutes" />
      <PinLayer diagram={diagram}>
        {Array.from(pins, ([shape, sent]) => (
          <Pin element={shape} corner="top-right">
            {sent.slice(-MOST_NUMBERS).map(({ number, message, allowed, task }) => (
              <span
                class={`problem-number ${allowed ? 'info' : 'bad'}`}
                data-at={task}
                title={`Message ${number}: ${message}`}
              >
                {number}
              </span>
            ))}
          </Pin>
        ))}
      </PinLayer>
    </>,
    diagram.container.parentElement ?? diagram.container,
  );
}
