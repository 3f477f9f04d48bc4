import type { Element } from 'bpmn-js/lib/model/Types';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { Diagram } from './diagram';

/** One CSS class for each element id. */
export type Marks = ReadonlyMap<string, string>;

/** Keeps these classes on the elements while the component is shown. It touches only those that change. */
export function useMarks(diagram: Diagram | undefined, marks: Marks): void {
  const shown = diagram?.shown.value;
  const applied = useMemo(() => new Map<string, string>(), [shown]);

  const apply = (wanted: Marks): void => {
    const classesOf = (element: Element | undefined): DOMTokenList | undefined =>
      element && diagram?.canvas.getGraphics(element.id)?.classList;
    for (const [id, mark] of applied) {
      if (wanted.get(id) === mark) continue;
      classesOf(shown?.get(id))?.remove(mark);
      applied.delete(id);
    }
    for (const [id, mark] of wanted) {
      if (applied.has(id) || !shown?.has(id)) continue;
      classesOf(shown.get(id))?.add(mark);
      applied.set(id, mark);
    }
  };
  useLayoutEffect(() => () => apply(new Map()), [shown]);
  useLayoutEffect(() => apply(marks), [shown, marks]);
}

/** The same with one class for all. The list need not be the same object from render to render. */
export function useMark(diagram: Diagram | undefined, ids: readonly (string | undefined)[], mark: string): void {
  const given = ids.filter((id) => id !== undefined);
  const marks = useMemo(() => new Map(given.map((id) => [id, mark])), [given.join(' '), mark]);
  useMarks(diagram, marks);
}
