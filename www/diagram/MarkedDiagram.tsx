/** A second diagram, on which some elements stand out. It starts large enough to read. */

import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { complain } from '../store/alerts';
import type { Diagram } from './diagram';
import { DiagramView } from './DiagramView';
import { marksOf, useMarks } from './marks';

interface Marked {
  ids?: readonly string[];
  /** A CSS class. */
  mark?: string;
}

function Marks({ diagram, ids = [], mark = '' }: Marked & { diagram: Diagram }): JSX.Element {
  const [shown, key] = [diagram.shown.value, ids.join()];
  useMarks(
    diagram,
    useMemo(
      () =>
        marksOf(
          ids.flatMap((id) => diagram.locate(id)?.id ?? []),
          mark,
        ),
      [key, shown],
    ),
  );
  useEffect(() => {
    if (shown.size) diagram.present(ids).catch(complain);
  }, [key, shown.size > 0]);
  return <div class="mutes" />;
}

export function MarkedDiagram({ texts, ...marked }: Marked & { texts: readonly string[] }): JSX.Element {
  return <DiagramView texts={texts}>{(diagram) => <Marks diagram={diagram} {...marked} />}</DiagramView>;
}
