import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { complain } from '../store/alerts';
import { currentDocument } from '../store/view';
import { IconButton } from '../ui/Icon';
import { Diagram, type DiagramKind, type Place } from './diagram';
import { isInner } from './sheets';

export const ZOOM_STEP = 1.25;

interface DiagramViewProps {
  /** The XML of each file, with a diagram part. */
  texts: readonly string[];
  /** Buttons to put before the zoom. */
  tools?: ComponentChildren;
  /** By default a viewer. */
  kind?: DiagramKind;
  /** Where a document is first shown. */
  start?: Place;
  /** What lies over the diagram. */
  children?: (diagram: Diagram) => ComponentChildren;
}

function Switcher({ diagram }: { diagram: Diagram }): JSX.Element | null {
  const [sheets, current] = [diagram.sheets.value, diagram.sheet.value];
  if (sheets.length < 2) return null;
  const turn = (index: number): void => {
    if (sheets[index])
      diagram.show(sheets[index]).catch((error) => complain(error, 'That diagram could not be drawn.'));
  };
  const index = sheets.findIndex((sheet) => sheet === current);
  return (
    <div class="switcher floating row">
      {index !== 0 && <IconButton icon="back" label="Back to the main diagram" onClick={() => turn(0)} />}
      <select aria-label="Diagram" value={index} onChange={(event) => turn(event.currentTarget.selectedIndex)}>
        {sheets.map((sheet, index) => (
          <option value={index}>{isInner(sheet) ? `↳ ${sheet.title}` : sheet.title}</option>
        ))}
      </select>
    </div>
  );
}

/** A diagram that fills its parent, with zoom buttons and a switcher. */
export function DiagramView({ texts, tools, children, start, kind = Diagram }: DiagramViewProps): JSX.Element {
  const container = useRef<HTMLDivElement>(null);
  const [made, setMade] = useState<{ kind: DiagramKind; diagram: Diagram }>();
  const diagram = made?.kind === kind ? made.diagram : undefined;
  const drawn = useRef<{ diagram: Diagram; texts: readonly string[]; document: symbol | undefined }>(undefined);
  /** Where the diagram of another kind was, before this one took over. */
  const inherited = useRef<Place>(undefined);

  useLayoutEffect(() => {
    if (!container.current) return;
    const created = new kind(container.current);
    setMade({ kind, diagram: created });
    return () => {
      inherited.current = created.place();
      created.destroy();
    };
  }, [kind]);

  useLayoutEffect(() => {
    if (!diagram) return;
    const [before, document] = [drawn.current, currentDocument.peek()];
    const [isRevision, isSame] = [before?.document === document, before?.diagram === diagram];
    const isDrawn = before?.texts.length === texts.length && texts.every((text, at) => text === before.texts[at]);
    if (isRevision && isSame && isDrawn) return;
    drawn.current = { diagram, texts, document };
    const place = (isRevision && (isSame ? diagram.place() : inherited.current)) || start;
    diagram.load(texts, place).catch((error) => complain(error, 'The diagram could not be drawn.'));
  }, [diagram, texts]);

  return (
    <div class="diagram">
      <div class="canvas" ref={container} />
      {diagram && (
        <>
          {children?.(diagram)}
          {diagram.isBlank.value && (
            <p class="nothing-drawn muted">This file has no process with anything in it to draw.</p>
          )}
          <Switcher diagram={diagram} />
          <div class="tools floating">
            {tools}
            <IconButton icon="minus" label="Zoom out" onClick={() => diagram.camera.zoom(1 / ZOOM_STEP)} />
            <IconButton icon="plus" label="Zoom in" onClick={() => diagram.camera.zoom(ZOOM_STEP)} />
            <IconButton icon="fit" label="Fit to the window" onClick={() => diagram.camera.fit()} />
          </div>
        </>
      )}
    </div>
  );
}
