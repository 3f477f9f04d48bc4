/** The run on the diagram: states, tokens, moves and breakpoints. */

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { Diagram } from '../diagram/diagram';
import { useMark, useMarks } from '../diagram/marks';
import { picking } from '../diagram/pick';
import { Pin, PinLayer } from '../diagram/Pins';
import { panel } from '../panels/state';
import { isPoolOrLane } from '../store/elements';
import { model } from '../store/model';
import { hovered, selected } from '../store/view';
import { ElementCard } from './ElementCard';
import { HoverCard } from './Inspection';
import './layer.css';
import { clickElement, MovePins } from './MovePins';
import { breakpoints, isAtEndOfExcerpt, reachedOrigin, type Run, run } from './state';
import { Tokens } from './Tokens';

/** Pools and lanes count as background. */
function steppable(id: string | undefined): string | undefined {
  const element = id === undefined ? undefined : model.peek()?.elements.get(id);
  return element && !isPoolOrLane(element) ? id : undefined;
}

function click(diagram: Diagram, id: string | undefined): void {
  if (picking.peek()) return;
  const current = run.peek();
  // Beside the source text, a click asks where the element comes from.
  selected.value = panel.peek() === 'source' ? id : undefined;
  if (!id || !current || selected.peek()) return;
  if (isAtEndOfExcerpt.peek()) selected.value = id;
  else clickElement(diagram, current, id);
}

function usePointer(diagram: Diagram): void {
  useLayoutEffect(() => {
    const stops = [
      diagram.on('click', (id) => click(diagram, steppable(id))),
      diagram.on('contextmenu', (id) => (selected.value = steppable(id))),
      diagram.on('hover', (id) => (hovered.value = steppable(id))),
      diagram.on('out', (id) => {
        if (id === hovered.peek()) hovered.value = undefined;
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, [diagram]);
}

function Pointed({ diagram }: { diagram: Diagram }): JSX.Element | null {
  const id = hovered.value;
  useMark(diagram, [id, selected.value], 'pointed');
  if (!id || id === selected.value || picking.value) return null;
  const isStepping = panel.value === 'run' || !!run.value?.position;
  return isStepping ? <HoverCard key={id} diagram={diagram} id={id} /> : null;
}

/** Paints the status of each element, and what is to blame where the run has gone wrong. */
function useStatusMarks(diagram: Diagram, painted: Run | undefined): void {
  const ids = useMemo(() => [...(model.value?.elements.keys() ?? [])], [model.value]);
  const hidesActive = isAtEndOfExcerpt.value;
  const marks = useMemo(() => {
    const marks = new Map<string, string>();
    for (const [index, status] of painted?.view.statuses.entries() ?? []) {
      if (status === 'none' || (hidesActive && status === 'active')) continue;
      marks.set(ids[index] ?? '', `is-${status}`);
    }
    return marks;
  }, [painted, hidesActive]);
  useMarks(diagram, marks);
  const ending = painted && (reachedOrigin.value ?? painted.view.end);
  useMark(diagram, ending?.elements ?? [], 'culprit');
}

export function RunLayer({ diagram }: { diagram: Diagram }): JSX.Element | null {
  usePointer(diagram);
  const current = run.value;
  const paints = panel.value === 'run' || panel.value === 'source';
  useStatusMarks(diagram, paints ? current : undefined);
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
        {!picking.value && !isAtEndOfExcerpt.value && <MovePins diagram={diagram} run={current} />}
      </PinLayer>
      <Pointed diagram={diagram} />
      {selected.value && <ElementCard key={selected.value} diagram={diagram} run={current} id={selected.value} />}
    </>
  );
}
