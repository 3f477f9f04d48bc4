import type { Element } from 'bpmn-js/lib/model/Types';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { groupBy } from '../base/lists';
import type { Diagram } from '../diagram/diagram';
import { useMarks } from '../diagram/marks';
import { Pin, PinLayer } from '../diagram/Pins';
import { panel } from '../panels/state';
import { type Item, withConsequences } from './findings';
import { focusedProblem, markedProblems } from './state';

/** Paints the elements of each problem, and pins its number on the first of them. */
export function ProblemLayer({ diagram }: { diagram: Diagram }): JSX.Element | null {
  const problems = panel.value === 'problems' ? markedProblems.value : undefined;
  const only = focusedProblem.value;
  const shapesOf = (item: Item): Element[] =>
    withConsequences(item).flatMap(({ finding }) => diagram.locateAll(finding.elements));
  const marks = useMemo(() => {
    const painted = problems?.filter((item) => !only || item === only) ?? [];
    const marks = new Map<string, string>();
    // Backwards, so that the first problem decides the color of a shape that several have.
    for (const item of painted.toReversed()) {
      for (const { id } of shapesOf(item)) marks.set(id, `problem-${item.level}`);
    }
    return marks;
  }, [problems, only, diagram.shown.value]);
  useMarks(diagram, marks);
  if (!problems?.length) return null;

  const pins = groupBy(problems, (item) => shapesOf(item)[0]);
  return (
    <>
      <div class="mutes" />
      <PinLayer diagram={diagram}>
        {Array.from(pins, ([element, items]) => (
          <Pin element={element} corner="top-right">
            {items.map((item) => (
              <button
                type="button"
                tabIndex={-1}
                class={`problem-number ${item.level === 'violated' ? 'bad' : 'warn'}`}
                data-at={element.id}
                title={item.finding.message}
                onClick={() => document.getElementById(`problem-${problems.indexOf(item)}`)?.focus()}
              >
                {problems.indexOf(item) + 1}
              </button>
            ))}
          </Pin>
        ))}
      </PinLayer>
    </>
  );
}
