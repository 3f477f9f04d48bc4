/** Two versions of a process, or a collaboration and its choreography. */

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Compared, Mode, Side } from '../../pkg/faultline';
import { mainDiagram } from '../diagram/main';
import { MarkedDiagram } from '../diagram/MarkedDiagram';
import { useMark } from '../diagram/marks';
import { editor } from '../edit/state';
import { panel } from '../panels/state';
import { complain } from '../store/alerts';
import { aside, closeAside } from '../store/aside';
import { createLane } from '../store/lane';
import { type Model, model } from '../store/model';
import { useJob } from '../store/useJob';
import { Assumptions } from '../ui/Assumptions';
import { Icon, IconButton } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';
import { toneOf, VerdictMark } from '../ui/VerdictMark';
import { namesAndContents } from '../worker/protocol';
import './compare.css';
import { Names } from './Names';
import { OwnChecks } from './OwnChecks';
import {
  chooseOther,
  criteria,
  isConformance,
  opposite,
  type OtherVersion,
  otherVersion,
  startComparing,
  stepThrough,
  stopComparing,
  swapSides,
  type Version,
  versionOf,
} from './state';

const lane = createLane();

interface Wording {
  readonly sides: [old: string, new: string];
  /** The choices of the list. The first is the core's default. */
  readonly modes: readonly { mode: Mode; label: string }[];
}

const VERSIONS: Wording = {
  sides: ['Old', 'New'],
  modes: [
    { mode: 'conservative', label: 'Same behavior and choices (conservative)' },
    { mode: 'inclusive', label: 'New keeps all old behavior (inclusive)' },
    { mode: 'exclusive', label: 'New adds no behavior (exclusive)' },
    { mode: 'traces', label: 'Same sequences (traces)' },
    { mode: 'no-less', label: 'New keeps all old sequences' },
    { mode: 'no-more', label: 'New adds no sequence' },
  ],
};

const CONFORMANCE: Wording = {
  sides: ['Choreography', 'Collaboration'],
  modes: [
    { mode: 'traces', label: 'The pools send exactly what is drawn' },
    { mode: 'no-more', label: 'The pools send no more' },
    { mode: 'no-less', label: 'The pools send no less' },
  ],
};

/** What else a model of each role can be compared with. */
const COUNTERPARTS: Record<Version['role'], string> = {
  choreography: ', or a collaboration that should keep to it',
  collaboration: ', or its choreography',
  other: '',
};

function Invitation({ current }: { current: Version }): JSX.Element {
  return (
    <div class="stack">
      <h2>Compare with another version</h2>
      <p class="muted">
        Choose another version of this model{COUNTERPARTS[current.role]}. Faultline compares what the two can do, not
        how they are drawn.
      </p>
      <div class="row wrap">
        <button type="button" class="primary" onClick={chooseOther}>
          <Icon name="open" /> Choose a file…
        </button>
        <button
          type="button"
          title="Then change the diagram, and see what that does"
          onClick={() => (otherVersion.value = { ...current, side: 'old' })}
        >
          Keep this as the old version
        </button>
      </div>
    </div>
  );
}

function Result({ compared, other }: { compared: Compared; other: OtherVersion }): JSX.Element {
  const { title, finding, side, actions } = compared;
  const box = finding.verdict === 'violated' ? 'card problem' : 'callout';
  return (
    <div class={`stack ${box} ${toneOf(finding.verdict)}`} data-check="compare" data-verdict={finding.verdict}>
      <div class="row">
        <VerdictMark verdict={finding.verdict} />
        <h3 class="grow">{title}</h3>
      </div>
      <p>
        <Sentence text={finding.message} />
      </p>
      {finding.run && side && (
        <div class="row">
          <button
            type="button"
            class="primary"
            title={actions.join(' > ')}
            onClick={() => void stepThrough(finding, side, title)}
          >
            <Icon name="play" /> Show me how
          </button>
          {other.side === side && <span class="hint grow">This opens {other.files[0]?.name}.</span>}
        </div>
      )}
    </div>
  );
}

/** While the panel shows, the other version stands below the open one, and the difference is marked on its side. */
function useBothDiagrams(other: OtherVersion, otherTitle: string, compared: Compared | undefined): void {
  const diagram = mainDiagram.value;
  const isShown = panel.value === 'compare';
  const differingOn = (side: Side): string[] => (isShown && compared?.side === side ? compared.finding.elements : []);
  const own = diagram?.locateIds(differingOn(opposite(other.side))) ?? [];
  useMark(diagram, own, 'differs');
  useLayoutEffect(() => {
    // The open diagram has half its room, too. A view that the user has chosen stays.
    if (!isShown || !diagram?.camera.isFitted || !diagram.shown.value.size || editor.value) return;
    diagram.present(own).catch(complain);
    return () => {
      if (diagram.camera.isFitted && mainDiagram.peek() === diagram) diagram.camera.fit();
    };
  }, [compared, isShown, diagram?.shown.value]);
  useLayoutEffect(() => {
    if (!isShown) return;
    const content = (
      <div class="below compared">
        <MarkedDiagram texts={other.drawings} ids={differingOn(other.side)} mark="differs" />
      </div>
    );
    const view = { title: otherTitle, content };
    aside.value = view;
    return () => {
      if (aside.peek() === view) closeAside();
    };
  }, [other, compared, isShown]);
}

function Comparison({ current, other }: { current: Model; other: OtherVersion }): JSX.Element {
  const asked = criteria.value;
  const job = useJob(lane, (call) => call('compare', ...namesAndContents(other.files), other.side, asked), [
    other,
    asked,
  ]);
  // The names stay while the next answer is sought, since that is where the user is working.
  const known = useRef<Compared>(undefined);
  known.current = job.value ?? known.current;
  const wording = isConformance(versionOf(current), other) ? CONFORMANCE : VERSIONS;
  const [ownLabel, otherLabel] = other.side === 'new' ? wording.sides : wording.sides.toReversed();
  const otherName = other.files[0]?.name;
  useBothDiagrams(other, `${otherLabel}: ${otherName}`, job.value);
  return (
    <>
      <div class="stack">
        <ul class="list compared-files">
          <li class="row">
            <span class="badge info">{ownLabel}</span> <span class="grow clip">{current.files[0]?.name}</span>
            {wording === VERSIONS && <IconButton icon="loop" label="Swap old and new" onClick={swapSides} />}
          </li>
          <li class="row">
            <span class="badge">{otherLabel}</span> <span class="grow clip">{otherName}</span>
            <IconButton icon="cross" label="Stop comparing" onClick={stopComparing} />
          </li>
        </ul>
        <select
          aria-label="What to compare"
          value={asked.mode ?? wording.modes[0]?.mode}
          onChange={({ currentTarget }) => (criteria.value = { ...asked, mode: currentTarget.value as Mode })}
        >
          {wording.modes.map(({ mode, label }) => (
            <option value={mode}>{label}</option>
          ))}
        </select>
      </div>
      <div aria-live="polite">
        <JobStatus doing="Comparing" job={job} />
        {job.value && <Result compared={job.value} other={other} />}
      </div>
      {wording === CONFORMANCE && <OwnChecks files={other.role === 'collaboration' ? other.files : current.files} />}
      {known.current && <Names matching={known.current.matching} sides={wording.sides} />}
      <Assumptions texts={job.value?.assumptions} />
    </>
  );
}

export const start = startComparing;

export function Panel(): JSX.Element | null {
  const current = model.value;
  const other = otherVersion.value;
  if (!current) return null;
  return other ? <Comparison current={current} other={other} /> : <Invitation current={versionOf(current)} />;
}
