import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { complain } from '../store/alerts';
import { currentDocument } from '../store/model';
import { IconButton } from '../ui/Icon';
import { ZOOM_STEP } from '../ui/zoom';
import { Diagram, type DiagramKind, type Place } from './diagram';
import { isInner } from './sheets';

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

/** The list of a diagram's sheets. */
function Switcher({ diagram }: { diagram: Diagram }): JSX.Element | null {
  const sheets = diagram.sheets.value;
  if (sheets.length < 2) return null;
  const turnTo = (index: number): void => {
    const sheet = sheets[index];
    if (sheet) diagram.show(sheet).catch((error) => complain(error, 'That diagram could not be drawn.'));
  };
  const current = sheets.findIndex((sheet) => sheet === diagram.sheet.value);
  return (
    <div class="switcher floating row">
      {current !== 0 && <IconButton icon="back" label="Back to the main diagram" onClick={() => turnTo(0)} />}
      <select aria-label="Diagram" value={current} onChange={(event) => turnTo(event.currentTarget.selectedIndex)}>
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
    const before = drawn.current;
    const document = currentDocument.peek();
    const isRevision = before?.document === document;
    const isSameDiagram = before?.diagram === diagram;
    const isDrawn = before?.texts.length === texts.length && texts.every((text, file) => text === before.texts[file]);
    if (isRevision && isSameDiagram && isDrawn) return;
    drawn.current = { diagram, texts, document };
    const lastPlace = isSameDiagram ? diagram.place() : inherited.current;
    const place = (isRevision ? lastPlace : undefined) ?? start;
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
