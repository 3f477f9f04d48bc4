/** The run on the diagram: states, tokens, moves and breakpoints. */

import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { Diagram } from '../diagram/diagram';
import { type Marks, marksOf, useMarks } from '../diagram/marks';
import { picking } from '../diagram/pick';
import { Pin, PinLayer } from '../diagram/Pins';
import { model } from '../store/model';
import { panel, selected } from '../store/view';
import { ElementCard, HoverCard } from './ElementCard';
import './layer.css';
import { clickElement, MovePins } from './MovePins';
import { breakpoints, fault, isAtEndOfExcerpt, run } from './state';
import { Tokens } from './Tokens';

/** The element under the pointer, here or in the sequence chart. */
export const hovered = signal<string | undefined>(undefined);

/** Pools and lanes count as background. */
function steppable(id: string | undefined): string | undefined {
  const kind = id && model.peek()?.elements.get(id)?.kind;
  return kind && kind !== 'pool' && kind !== 'lane' ? id : undefined;
}

function usePointer(diagram: Diagram): void {
  useLayoutEffect(() => {
    const stops = [
      diagram.on('click', (clicked) => {
        const [id, current] = [steppable(clicked), run.peek()];
        if (picking.peek()) return;
        // Beside the source text, a click asks where the element comes from.
        selected.value = panel.peek() === 'source' ? id : undefined;
        if (!id || !current || selected.peek()) return;
        if (isAtEndOfExcerpt.peek()) selected.value = id;
        else clickElement(diagram, current, id);
      }),
      diagram.on('contextmenu', (id) => (selected.value = steppable(id))),
      diagram.on('hover', (id) => (hovered.value = steppable(id))),
      diagram.on('out', (id) => id === hovered.peek() && (hovered.value = undefined)),
    ];
    return () => stops.forEach((stop) => stop());
  }, [diagram]);
}

function Pointed({ diagram }: { diagram: Diagram }): JSX.Element | null {
  const [over, chosen] = [hovered.value, selected.value];
  useMarks(
    diagram,
    useMemo(() => marksOf([over ?? '', chosen ?? ''], 'pointed'), [over, chosen]),
  );
  const isTelling = over && over !== chosen && !picking.value && (panel.value === 'run' || run.value?.position);
  return isTelling ? <HoverCard key={over} diagram={diagram} id={over} /> : null;
}

export function RunLayer({ diagram }: { diagram: Diagram }): JSX.Element | null {
  usePointer(diagram);
  const current = run.value;
  const [paints, isOver] = [panel.value === 'run' || panel.value === 'source', isAtEndOfExcerpt.value];
  const ids = useMemo(() => [...(model.value?.elements.keys() ?? [])], [model.value]);
  const statuses = useMemo((): Marks => {
    const marks = new Map<string, string>();
    if (paints)
      current?.view.statuses.forEach(
        (status, index) =>
          status !== 'none' && !(isOver && status === 'active') && marks.set(ids[index] ?? '', `is-${status}`),
      );
    return marks;
  }, [current, paints, isOver]);
  useMarks(diagram, statuses);

  const culprits = paints ? (fault.value ?? current?.view.end)?.elements : undefined;
  useMarks(
    diagram,
    useMemo(() => marksOf(culprits ?? [], 'culprit'), [culprits]),
  );

  if (!current) return null;
  return (
    <>
      {paints && <div class="mutes" />}
      <PinLayer diagram={diagram}>
        {Array.from(breakpoints.value, (id) => (
          <Pin element={diagram.locate(id)} corner="bottom-left">
            <span class="breakpoint" title="Breakpoint" />
          </Pin>
        ))}
        <Tokens diagram={diagram} run={current} />
        {!picking.value && !isOver && <MovePins diagram={diagram} run={current} />}
      </PinLayer>
      <Pointed diagram={diagram} />
      {selected.value && <ElementCard key={selected.value} diagram={diagram} run={current} id={selected.value} />}
    </>
  );
}
