/** The lines of the source that the user's attention is on. */

import { useMemo, useRef } from 'preact/hooks';
import type { Origins, Span } from '../../pkg/faultline';
import { markedProblems } from '../problems/state';
import { reachedOrigin, run } from '../run/state';
import { selected } from '../store/view';

interface SourceMarks {
  readonly marks: Record<'marked' | 'current' | 'faulty', Span[]>;
  /** Whichever of them has moved last. */
  readonly focus: Span | undefined;
}

/** What is at fault: where a counterexample or a stuck run ends, and before any step, every problem. */
function culprits(): readonly string[] {
  const current = run.value;
  if (!current?.position && !reachedOrigin.value)
    return markedProblems.value.flatMap(({ finding }) => finding.elements);
  return (reachedOrigin.value ?? current?.view.end)?.elements ?? [];
}

export function useSourceMarks({ elements }: Origins): SourceMarks {
  const spans = useMemo(() => new Map(elements), [elements]);
  const spansOf = (ids: readonly (string | undefined)[]): Span[] => ids.flatMap((id) => spans.get(id ?? '') ?? []);
  // A step that stands for no text, such as that of a gateway that was added, leaves the mark where it was.
  const steps = run.value?.line.moments.slice(0, run.value.position + 1) ?? [];
  const step = steps.findLast((moment) => spans.has(moment.step?.element ?? ''))?.step;
  const marks = { marked: spansOf([selected.value]), current: spansOf([step?.element]), faulty: spansOf(culprits()) };

  const heads = [marks.marked[0], marks.faulty[0], marks.current[0]];
  const last = useRef<{ heads: typeof heads; focus?: Span | undefined }>({ heads: [] });
  const moved = heads.find((span, index) => span && span !== last.current.heads[index]);
  last.current = { heads, focus: moved ?? last.current.focus };
  return { marks, focus: last.current.focus };
}
