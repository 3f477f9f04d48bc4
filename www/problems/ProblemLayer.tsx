import type { Element } from 'bpmn-js/lib/model/Types';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Diagram } from '../diagram/diagram';
import { useMarks } from '../diagram/marks';
import { Pin, PinLayer } from '../diagram/Pins';
import { panel } from '../store/view';
import { focused, type Item, marked, withConsequences } from './findings';

/** Paints the elements of each problem, and pins its number on the first of them. */
export function ProblemLayer({ diagram }: { diagram: Diagram }): JSX.Element | null {
  const [all, only, isShown] = [marked.value, focused.value, panel.value === 'problems'];
  const placesOf = (item: Item): Element[] =>
    withConsequences(item).flatMap(({ finding }) => finding.elements.flatMap((id) => diagram.locate(id) ?? []));
  const marks = useMemo(() => {
    const painted = isShown ? all.filter((item) => !only || item === only) : [];
    return new Map(
      painted.toReversed().flatMap((item) => placesOf(item).map(({ id }) => [id, `problem-${item.level}`] as const)),
    );
  }, [all, only, isShown, diagram.shown.value]);
  useMarks(diagram, marks);
  if (!isShown || !all.length) return null;

  const pins = new Map<Element, Item[]>();
  for (const item of all) {
    const [first] = placesOf(item);
    if (first) pins.set(first, [...(pins.get(first) ?? []), item]);
  }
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
                onClick={() => document.getElementById(`problem-${all.indexOf(item)}`)?.focus()}
              >
                {all.indexOf(item) + 1}
              </button>
            ))}
          </Pin>
        ))}
      </PinLayer>
    </>
  );
}
