import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Suite } from '../../pkg/faultline';
import { count } from '../base/text';
import { mainDiagram } from '../diagram/main';
import { useMark } from '../diagram/marks';
import { panel } from '../panels/state';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { nameOf } from '../store/names';
import { useJob } from '../store/useJob';
import { selected } from '../store/view';
import { JobStatus } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';
import type { Call } from '../worker/connection';
import { keepScenarios, ownScenarios } from './storage';

const generator = createLane();
const MOST_NAMED = 12;

async function generate(call: Call): Promise<string> {
  const known = ownScenarios.peek().map(({ text }) => text);
  const { scenarios, message } = await call('cover', known);
  keepScenarios(scenarios);
  return message;
}

function CoveredShare({ suite }: { suite: Suite }): JSX.Element {
  const { elements: coverable, uncovered } = suite.coverage;
  const covered = coverable - uncovered.length;
  return (
    <div class="row">
      <meter class="grow" aria-label="Coverage" value={covered} max={coverable} />
      <span class="hint">
        {Math.floor((100 * covered) / (coverable || 1))}% covered: {covered} of {count(coverable, 'element')}
      </span>
    </div>
  );
}

/** What the scenarios never reach, and more scenarios that do. */
export function Coverage({ suite }: { suite: Suite | undefined }): JSX.Element {
  const [isShown, setShown] = useState(false);
  const [request, setRequest] = useState<{ model: unknown }>();
  const job = useJob(generator, request?.model === model.value ? generate : undefined, [request]);
  const missed = isShown && panel.value === 'run' ? (suite?.coverage.uncovered ?? []) : [];
  const diagram = mainDiagram.value;
  useMark(diagram, diagram?.locateIds(missed) ?? [], 'uncovered');
  const nodes = missed.filter((id) => !model.value?.elements.get(id)?.kind.endsWith('flow'));
  return (
    <>
      {suite && <CoveredShare suite={suite} />}
      <div class="row wrap">
        <button
          type="button"
          class="small"
          disabled={job.status === 'running'}
          onClick={() => setRequest({ model: model.value })}
        >
          Generate scenarios that cover everything
        </button>
        {!!suite?.coverage.uncovered.length && (
          <button type="button" class="small" aria-pressed={isShown} onClick={() => setShown(!isShown)}>
            Show what is never reached
          </button>
        )}
      </div>
      {nodes.length > 0 && (
        <div class="row wrap missed">
          {nodes.slice(0, MOST_NAMED).map((id) => (
            <button type="button" class="small" onClick={() => (selected.value = id)}>
              <span class="clip">{nameOf(id)}</span>
            </button>
          ))}
          {nodes.length > MOST_NAMED && <span class="hint">and {nodes.length - MOST_NAMED} more</span>}
        </div>
      )}
      <JobStatus doing="Generating" job={job} />
      {job.value && (
        <p class="hint" role="status">
          <Sentence text={job.value} />
        </p>
      )}
    </>
  );
}
