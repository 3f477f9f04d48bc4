/** One decision: its tables, what it gives in the run or for typed values, and its findings. */

import type { JSX } from 'preact';
import type { DecisionsView, DecisionView } from '../../pkg/faultline';
import { DmnTable } from './DmnTable';
import { Cards } from './findings';
import { choose, decisions, isTrying, shown } from './state';
import { InRun, TryValues, useRunTrial, useTypedTrial } from './trials';

function Chooser({ view, decision }: { view: DecisionsView; decision: DecisionView }): JSX.Element {
  const hasSeveralFiles = view.decisions.some(({ file }) => file !== decision.file);
  return (
    <div class="view-bar row wrap">
      {view.decisions.length > 1 ? (
        <select
          aria-label="Decision"
          value={shown.value}
          onChange={(event) => choose(event.currentTarget.selectedIndex)}
        >
          {view.decisions.map(({ name, file }, number) => (
            <option value={number}>{hasSeveralFiles ? `${name} (${file})` : name}</option>
          ))}
        </select>
      ) : (
        <span class="muted clip">{decision.file}</span>
      )}
      {decision.requires.length > 0 && <span class="muted">needs</span>}
      {decision.requires.map((number) => (
        <button type="button" class="small" onClick={() => choose(number)}>
          {view.decisions[number]?.name}
        </button>
      ))}
    </div>
  );
}

function OtherLogic({ decision }: { decision: DecisionView }): JSX.Element {
  return (
    <section class="card stack">
      <h3>{decision.name}</h3>
      {decision.expression ? (
        <pre class="mono">{decision.expression}</pre>
      ) : (
        <p class="muted">This decision has no table.</p>
      )}
    </section>
  );
}

interface DecisionProps {
  view: DecisionsView;
  decision: DecisionView;
  isBesideProcess: boolean;
}

function Decision({ view, decision, isBesideProcess }: DecisionProps): JSX.Element {
  const number = shown.value;
  const typedTrial = useTypedTrial(number, decision);
  const runTrial = useRunTrial(isBesideProcess ? number : undefined);
  const showsRun = !!runTrial && !(isTrying.value && typedTrial);
  const trial = showsRun ? runTrial.trial : typedTrial;
  const cards = view.cards.filter((card) => card.decision === number);
  return (
    <div class="decision">
      <div class="decision-logic">
        {decision.tables.map((table) => (
          <DmnTable
            key={table.number}
            name={decision.name}
            table={table}
            cards={cards.filter((card) => card.table === table.number)}
            hits={trial?.tables.find((hits) => hits.table === table.number)}
          />
        ))}
        {!decision.tables.length && <OtherLogic decision={decision} />}
      </div>
      <div class="decision-details stack">
        {runTrial && <InRun found={runTrial} isMarked={showsRun} />}
        <TryValues decision={decision} trial={showsRun ? undefined : typedTrial} />
        {isBesideProcess && <Cards cards={cards} />}
      </div>
    </div>
  );
}

export function DecisionScreen({ isBesideProcess = false }: { isBesideProcess?: boolean }): JSX.Element | null {
  const view = decisions.value;
  const decision = view?.decisions[shown.value];
  return (
    <div class={`decisions ${isBesideProcess ? 'below' : ''}`}>
      {view && !decision && <p class="view-bar muted">This file has no decisions.</p>}
      {view && decision && (
        <>
          <Chooser view={view} decision={decision} />
          <Decision key={decision} view={view} decision={decision} isBesideProcess={isBesideProcess} />
        </>
      )}
    </div>
  );
}

export function BelowDiagram(): JSX.Element {
  return <DecisionScreen isBesideProcess />;
}
