/** The screen while a model is open: the diagram, a view beside it, the timeline and the panel. */

import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { ColorLayer, startColors } from '../colors';
import { DecisionLayer, DecisionTool, LoneDecision, mayHaveDecisions } from '../decisions';
import type { Diagram } from '../diagram/diagram';
import { DiagramView } from '../diagram/DiagramView';
import { mainDiagram } from '../diagram/main';
import { pickElement, picking, startPicking } from '../diagram/pick';
import { Picker } from '../diagram/Picker';
import { firstPlace, startPlace } from '../diagram/place';
import { EditButton } from '../edit/EditButton';
import { editor } from '../edit/state';
import { ProblemLayer } from '../problems/ProblemLayer';
import { RunLayer } from '../run/RunLayer';
import { startRun } from '../run/start';
import { Timeline } from '../run/Timeline';
import { startScenarios } from '../scenarios/start';
import { aside, closeAside } from '../store/aside';
import { canHappen } from '../store/elements';
import { model } from '../store/model';
import { selected } from '../store/view';
import { IconButton } from '../ui/Icon';
import { type Shortcut, useShortcuts } from '../ui/keys';
import { ZOOM_STEP } from '../ui/zoom';
import { DECISION_PANELS, PANELS } from './panels';
import { SidePanel } from './SidePanel';

/** How far a key moves the diagram, in pixels. */
const PAN = 80;
const DIRECTIONS = { ArrowLeft: [PAN, 0], ArrowRight: [-PAN, 0], ArrowUp: [0, PAN], ArrowDown: [0, -PAN] } as const;

/** Starts the features that every model has. */
export function startWorkspace(): void {
  startPicking();
  startPlace();
  startRun();
  startColors();
  startScenarios();
}

async function find(): Promise<void> {
  const element = await pickElement('Find an element', canHappen);
  if (element) selected.value = element.id;
}

function closeTopmost(): void {
  if (picking.value) picking.value.answer();
  else if (selected.value) selected.value = undefined;
  else closeAside();
}

const SHORTCUTS: Shortcut[] = [
  { keys: ['/'], shown: '/', does: 'Find an element, to ask about it', run: () => void find() },
  {
    keys: ['+', '=', '-'],
    shown: '+ −',
    does: 'Zoom',
    run: ({ key }) => mainDiagram.value?.camera.zoom(key === '-' ? 1 / ZOOM_STEP : ZOOM_STEP),
  },
  { keys: ['0'], shown: '0', does: 'Fit the diagram to the window', run: () => mainDiagram.value?.camera.fit() },
  {
    keys: Object.keys(DIRECTIONS).map((key) => `Shift+${key}`),
    shown: 'Shift + arrows',
    does: 'Move the diagram',
    run: ({ key }) => {
      const [dx, dy] = DIRECTIONS[key as keyof typeof DIRECTIONS];
      mainDiagram.value?.camera.pan(dx, dy);
    },
  },
  { keys: ['Escape'], shown: 'Esc', does: 'Close', run: closeTopmost },
];

function Layers({ diagram }: { diagram: Diagram }): JSX.Element {
  useLayoutEffect(() => {
    mainDiagram.value = diagram;
    return () => (mainDiagram.value = undefined);
  }, [diagram]);
  return (
    <>
      <ColorLayer diagram={diagram} />
      <ProblemLayer diagram={diagram} />
      {model.value && mayHaveDecisions(model.value) && <DecisionLayer />}
      {!editor.value && <RunLayer diagram={diagram} />}
      {picking.value && <Picker diagram={diagram} pick={picking.value} />}
    </>
  );
}

function AsideView(): JSX.Element | null {
  if (!aside.value) return null;
  const { title, content } = aside.value;
  return (
    <section class="aside" aria-label={title}>
      <div class="row">
        <h3 class="grow clip">{title}</h3>
        <IconButton icon="cross" label={`Close ${title}`} onClick={closeAside} />
      </div>
      <div key={title}>{content}</div>
    </section>
  );
}

function ModelView(): JSX.Element {
  useShortcuts(SHORTCUTS);
  const tools = (
    <>
      <EditButton />
      {model.value && mayHaveDecisions(model.value) && <DecisionTool />}
      {!editor.value && <IconButton icon="search" label="Find an element" shortcut="/" onClick={() => void find()} />}
    </>
  );
  return (
    <main class="workspace">
      <div class="stage">
        <DiagramView texts={model.value?.drawings ?? []} tools={tools} kind={editor.value} start={firstPlace.value}>
          {(diagram) => <Layers diagram={diagram} />}
        </DiagramView>
        <AsideView />
      </div>
      {!editor.value && <Timeline />}
      <SidePanel panels={PANELS} />
    </main>
  );
}

/** DMN files alone have no diagram and no run. */
function DecisionsView(): JSX.Element {
  return (
    <main class="workspace">
      <div class="stage">
        <LoneDecision />
      </div>
      <SidePanel panels={DECISION_PANELS} />
    </main>
  );
}

export function WorkspaceView(): JSX.Element {
  return model.value?.kind === 'decisions' ? <DecisionsView /> : <ModelView />;
}
