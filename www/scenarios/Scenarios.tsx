/** The saved runs of the open diagram. They are replayed whenever it changes. */

import { createRef, type JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Replay } from '../../pkg/faultline';
import { panel, useFailureCount } from '../panels/state';
import { line, origin } from '../run/state';
import { createLane } from '../store/lane';
import { useJob } from '../store/useJob';
import { Icon, IconButton } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { type Shortcut, useShortcuts } from '../ui/keys';
import { pickFiles } from '../ui/pickFiles';
import { Hint } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import { exportAll, exportScenario, importFiles, openScenario, saveScenario } from './actions';
import { Coverage } from './Coverage';
import type { Owner } from './owner';
import './scenarios.css';
import { forgetScenario, keepScenarios, otherScenarios, ownScenarios, type StoredScenario } from './storage';

const replayer = createLane();
const nameInput = createRef<HTMLInputElement>();

function focusName(): void {
  panel.value = 'run';
  requestAnimationFrame(() => nameInput.current?.focus());
}

const SHORTCUTS: Shortcut[] = [{ keys: ['s'], shown: 'S', does: 'Save the run as a scenario', run: focusName }];

function SaveForm(): JSX.Element {
  const suggestion = origin.value?.title ?? `Scenario ${ownScenarios.value.length + 1}`;
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    void saveScenario(nameInput.current?.value.trim() || suggestion);
    nameInput.current?.form?.reset();
    // Hands the keys back to the stepper.
    nameInput.current?.form?.querySelector('button')?.focus();
  };
  return (
    <form class="row" onSubmit={onSubmit}>
      <input ref={nameInput} class="grow" aria-label="Scenario name" placeholder={suggestion} maxLength={200} />
      <button type="submit" title="Save the run as a scenario (S)" disabled={!line.value?.length}>
        Save this run
      </button>
    </form>
  );
}

interface EntryProps {
  entry: StoredScenario;
  replay: Replay | undefined;
  onDelete: () => void;
}

function Entry({ entry, replay, onDelete }: EntryProps): JSX.Element {
  const verdict = replay?.finding.verdict;
  return (
    <li data-scenario={entry.name} data-result={verdict}>
      <div class="row">
        <button
          type="button"
          class="quiet grow open"
          title={replay?.finding.message}
          disabled={!replay?.finding.run}
          onClick={() => replay && void openScenario(entry.name, replay)}
        >
          {verdict ? <VerdictMark verdict={verdict} /> : <span class="mark" />}
          <span class="clip">{entry.name}</span>
          {entry.isUnstored && <span class="badge warn">not stored</span>}
        </button>
        <IconButton icon="download" label={`Export ${entry.name}`} onClick={() => exportScenario(entry)} />
        <IconButton icon="trash" label={`Delete ${entry.name}`} onClick={onDelete} />
      </div>
      {!!replay?.values.length && (
        <p class="hint mono clip">{replay.values.map((pair) => pair.join(' = ')).join(', ')}</p>
      )}
      {replay && verdict !== 'holds' && <Hint text={replay.finding.message} />}
    </li>
  );
}

function Others({ onDelete }: { onDelete: (entry: StoredScenario) => void }): JSX.Element | null {
  if (!otherScenarios.value.length) return null;
  return (
    <details>
      <summary>Scenarios of other diagrams ({otherScenarios.value.length})</summary>
      {otherScenarios.value.map((entry) => (
        <div class="row" key={entry.key}>
          <span class="grow clip">
            {entry.name} <span class="hint">{entry.file}</span>
          </span>
          <button
            type="button"
            class="small"
            title="Copy it to the open diagram"
            onClick={() => keepScenarios([entry])}
          >
            Use here
          </button>
          <IconButton icon="download" label={`Export ${entry.name}`} onClick={() => exportScenario(entry)} />
          <IconButton icon="trash" label={`Delete ${entry.name}`} onClick={() => onDelete(entry)} />
        </div>
      ))}
    </details>
  );
}

export function Scenarios(): JSX.Element {
  useShortcuts(SHORTCUTS);
  const entries = ownScenarios.value;
  const [deleted, setDeleted] = useState<StoredScenario>();
  const texts = entries.map(({ text }) => text);
  const suite = useJob(replayer, texts.length ? (call) => call('replay', texts) : undefined, [entries]);
  const failed = suite.value?.replays.filter(({ finding }) => finding.verdict !== 'holds').length ?? 0;
  useFailureCount('run', failed);
  const remove = (entry: StoredScenario): void => {
    forgetScenario(entry);
    setDeleted(entry);
  };
  const restore = (entry: StoredScenario): void => {
    // An entry names its own diagram, which may not be the open one.
    const owner: Owner = entry;
    keepScenarios([entry], owner);
    setDeleted(undefined);
  };
  return (
    <section class="stack scenarios">
      <div class="row">
        <h3>Scenarios</h3>
        <span class="grow">
          {suite.value && (
            <span class={`badge ${failed ? 'bad' : 'good'}`} role="status">
              {entries.length - failed} of {entries.length} pass
            </span>
          )}
        </span>
        <button type="button" class="small quiet" onClick={() => pickFiles(importFiles)}>
          <Icon name="upload" /> Import
        </button>
        {entries.length > 0 && (
          <IconButton icon="download" label="Export all scenarios" onClick={() => exportAll(entries)} />
        )}
      </div>
      <SaveForm />
      {!entries.length && (
        <p class="hint">A saved run is replayed whenever the diagram changes, and tells you if it broke.</p>
      )}
      <ul class="list" hidden={!entries.length}>
        {entries.map((entry, index) => (
          <Entry key={entry.key} entry={entry} replay={suite.value?.replays[index]} onDelete={() => remove(entry)} />
        ))}
      </ul>
      {deleted && (
        <div class="row hint">
          <span class="grow clip">Deleted {deleted.name}.</span>
          <button type="button" class="small" onClick={() => restore(deleted)}>
            Undo
          </button>
        </div>
      )}
      <JobStatus doing="Replaying" job={suite} />
      <Coverage suite={suite.value} />
      <Others onDelete={remove} />
    </section>
  );
}
