/** A second diagram, on which some elements stand out. It starts large enough to read. */

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { complain } from '../store/alerts';
import type { Diagram } from './diagram';
import { DiagramView } from './DiagramView';
import { useMark } from './marks';

interface Marked {
  ids?: readonly string[];
  /** A CSS class. */
  mark?: string;
}

function Marks({ diagram, ids = [], mark = '' }: Marked & { diagram: Diagram }): JSX.Element {
  useMark(diagram, diagram.locateIds(ids), mark);
  const isDrawn = diagram.shown.value.size > 0;
  useEffect(() => {
    if (isDrawn) diagram.present(ids).catch(complain);
  }, [ids.join(), isDrawn]);
  return <div class="mutes" />;
}

export function MarkedDiagram({ texts, ...marked }: Marked & { texts: readonly string[] }): JSX.Element {
  return <DiagramView texts={texts}>{(diagram) => <Marks diagram={diagram} {...marked} />}</DiagramView>;
}
