/** The decisions beside a process: a button on each task that calls one, and their view below the diagram. */

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { mainDiagram } from '../diagram/main';
import { Pin, PinLayer } from '../diagram/Pins';
import { editor } from '../edit/state';
import { lastStep, run } from '../run/state';
import { aside, closeAside, useReopening } from '../store/aside';
import { Icon, IconButton } from '../ui/Icon';
import { lazy } from '../ui/lazy';
import { tableOpener } from '.';
import './decisions.css';
import { placeOf } from './findings';
import { choose, decisions, isTrying, showCard, useDecisions } from './state';

const BelowDiagram = lazy(async () => (await import('./DecisionScreen')).BelowDiagram);

const VIEW = { name: 'decisions', title: 'Decisions', content: <BelowDiagram /> };

const showView = (): void => void (aside.value = VIEW);

function showDecision(number: number): void {
  choose(number);
  isTrying.value = false;
  showView();
}

function useOpener(): void {
  const cards = decisions.value?.cards;
  useEffect(() => {
    tableOpener.value = ({ place, finding: { message } }) => {
      const card = cards?.find(({ finding }) => finding.message === message && placeOf(finding) === place);
      if (!card) return undefined;
      return () => {
        showCard(card);
        showView();
      };
    };
    return () => (tableOpener.value = undefined);
  }, [cards]);
}

/** A step of a task that calls a decision turns the view to that one. */
function useFollowing(): void {
  useEffect(
    () =>
      run.subscribe((current) => {
        if (!current?.position) return;
        isTrying.value = false;
        const call = decisions.peek()?.calls.find(([task]) => task === lastStep(current)?.element);
        if (call) choose(call[1]);
      }),
    [],
  );
}

function Pins(): JSX.Element | null {
  const diagram = mainDiagram.value;
  const view = decisions.value;
  if (!diagram || !view || editor.value) return null;
  return (
    <PinLayer diagram={diagram}>
      {view.calls.map(([task, number]) => {
        const label = `Show the decision ${view.decisions[number]?.name}`;
        return (
          <Pin key={task} element={diagram.shown.value.get(task)} corner="bottom-right">
            <button
              type="button"
              class="table-pin"
              data-decision-of={task}
              aria-label={label}
              title={label}
              onClick={() => showDecision(number)}
            >
              <Icon name="table" />
            </button>
          </Pin>
        );
      })}
    </PinLayer>
  );
}

export function DecisionLayer(): JSX.Element {
  useDecisions();
  useOpener();
  useFollowing();
  useReopening(VIEW.name, showView);
  return <Pins />;
}

export function DecisionTool(): JSX.Element | null {
  if (!decisions.value?.decisions.length) return null;
  return <IconButton icon="table" label="Decisions" onClick={aside.value === VIEW ? closeAside : showView} />;
}
