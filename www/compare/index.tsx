/** Two versions of a process, or a collaboration and its choreography. */

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Compared, Mode } from '../../pkg/faultline';
import { mainDiagram } from '../diagram/diagram';
import { MarkedDiagram } from '../diagram/MarkedDiagram';
import { marksOf, useMarks } from '../diagram/marks';
import { editor } from '../edit/state';
import { complain } from '../store/alerts';
import { createLane } from '../store/lane';
import { type Model, model } from '../store/model';
import { useJob } from '../store/useJob';
import { aside, panel } from '../store/view';
import { Assumptions } from '../ui/Assumptions';
import { Icon, IconButton } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import './compare.css';
import { Names } from './Names';
import { OwnChecks } from './OwnChecks';
import { chooseOther, isConformance, opposite, other, criteria, stepThrough, swapSides, versionOf } from './state';

const lane = createLane();

interface Wording {
  sides: [string, string];
  /** The first is the core's default. Each has its question, and the titles of a pass and of a failure. */
  modes: [Mode, string, string, string][];
}

const VERSIONS: Wording = {
  sides: ['Old', 'New'],
  modes: [
    ['conservative', 'Same behavior and choices (conservative)', 'They behave alike', 'They behave differently'],
    ['inclusive', 'New keeps all old behavior (inclusive)', 'Nothing is lost', 'Some behavior is lost'],
    ['exclusive', 'New adds no behavior (exclusive)', 'Nothing is added', 'Some behavior is new'],
    ['traces', 'Same sequences (traces)', 'They have the same sequences', 'Their sequences differ'],
    ['no-less', 'New keeps all old sequences', 'No sequence is lost', 'A sequence is lost'],
    ['no-more', 'New adds no sequence', 'No sequence is added', 'A sequence is new'],
  ],
};

const CONFORMANCE: Wording = {
  sides: ['Choreography', 'Collaboration'],
  modes: [
    [
      'traces',
      'The pools send exactly what is drawn',
      'The collaboration conforms',
      'The collaboration does not conform',
    ],
    ['no-more', 'The pools send no more', 'The pools send no more', 'The pools can send more'],
    ['no-less', 'The pools send no less', 'The pools send no less', 'The pools cannot send everything'],
  ],
};

function Start({ current }: { current: Model }): JSX.Element {
  const partner = {
    choreography: ', or a collaboration that should keep to it',
    collaboration: ', or its choreography',
    other: '',
  };
  return (
    <div class="stack">
      <h2>Compare with another version</h2>
      <p class="muted">
        Choose another version of this model{partner[versionOf(current).role]}. Faultline compares what the two can do,
        not how they are drawn.
      </p>
      <div class="row wrap">
        <button type="button" class="primary" onClick={chooseOther}>
          <Icon name="open" /> Choose a file…
        </button>
        <button
          type="button"
          title="Then change the diagram, and see what that does"
          onClick={() => (other.value = { ...versionOf(current), side: 'old' })}
        >
          Keep this as the old version
        </button>
      </div>
    </div>
  );
}

function Result({
  compared: { finding, side, actions },
  titles,
}: {
  compared: Compared;
  titles: string[];
}): JSX.Element {
  const title = { holds: titles[0], violated: titles[1], unknown: 'No full answer' }[finding.verdict] ?? '';
  const look = { holds: 'callout good', violated: 'card problem bad', unknown: 'callout plain' }[finding.verdict];
  const away = other.value?.side === side ? other.value?.files[0]?.name : undefined;
  return (
    <div class={`stack ${look}`} data-check="compare" data-verdict={finding.verdict}>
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
          {away && <span class="hint grow">This opens {away}.</span>}
        </div>
      )}
    </div>
  );
}

function Comparison({ current, away }: { current: Model; away: NonNullable<typeof other.value> }): JSX.Element {
  const [asked, { files, drawings, side }] = [criteria.value, away];
  const [names, contents] = [files.map(({ name }) => name), files.map(({ bytes }) => bytes)];
  const job = useJob(lane, (call) => call('compare', names, contents, side, asked), [away, asked]);
  // The names stay while the next answer is sought, since that is where the user is working.
  const known = useRef<Compared>(undefined);
  known.current = job.value ?? known.current;
  const wording = isConformance(versionOf(current), away) ? CONFORMANCE : VERSIONS;
  const [mode, , ...titles] = wording.modes.find(([mode]) => mode === (asked.mode ?? mode)) ?? [];
  const labels = side === 'new' ? wording.sides : wording.sides.toReversed();

  const [diagram, isShown] = [mainDiagram.value, panel.value === 'compare'];
  const about = (wanted: string): string[] => (isShown && job.value?.side === wanted ? job.value.finding.elements : []);
  const own = (): string[] => about(opposite(side)).flatMap((id) => diagram?.locate(id)?.id ?? []);
  useMarks(
    diagram,
    useMemo(() => marksOf(own(), 'differs'), [job.value, isShown, diagram?.shown.value]),
  );
  useLayoutEffect(() => {
    // The open diagram has half its room, too. A view that the user has chosen stays.
    if (!isShown || !diagram?.camera.isFitted || !diagram.shown.value.size || editor.value) return;
    diagram.present(own()).catch(complain);
    return () => void (diagram.camera.isFitted && mainDiagram.peek() === diagram && diagram.camera.fit());
  }, [job.value, isShown, diagram?.shown.value]);
  useLayoutEffect(() => {
    if (!isShown) return;
    const content = (
      <div class="below compared">
        <MarkedDiagram texts={drawings} ids={about(side)} mark="differs" />
      </div>
    );
    const view = (aside.value = { title: `${labels[1]}: ${names[0]}`, content });
    return () => void (aside.peek() === view && (aside.value = undefined));
  }, [away, job.value, isShown]);

  const rows = [
    <li class="row">
      <span class="badge info">{labels[0]}</span> <span class="grow clip">{current.files[0]?.name}</span>
      {wording === VERSIONS && <IconButton icon="loop" label="Swap old and new" onClick={swapSides} />}
    </li>,
    <li class="row">
      <span class="badge">{labels[1]}</span> <span class="grow clip">{names[0]}</span>
      <IconButton
        icon="cross"
        label="Stop comparing"
        onClick={() => ((other.value = undefined), (criteria.value = {}))}
      />
    </li>,
  ];
  return (
    <>
      <div class="stack">
        <ul class="list compared-files">{rows}</ul>
        <select
          aria-label="What to compare"
          value={mode}
          onChange={({ currentTarget }) => (criteria.value = { ...asked, mode: currentTarget.value as Mode })}
        >
          {wording.modes.map(([mode, title]) => (
            <option value={mode}>{title}</option>
          ))}
        </select>
      </div>
      <div aria-live="polite">
        <JobStatus doing="Comparing" job={job} />
        {job.value && <Result compared={job.value} titles={titles} />}
      </div>
      {wording === CONFORMANCE && <OwnChecks files={away.role === 'collaboration' ? files : current.files} />}
      {known.current && <Names matching={known.current.matching} sides={wording.sides} />}
      <Assumptions texts={job.value?.assumptions} />
    </>
  );
}

export function ComparePanel(): JSX.Element | null {
  const [current, away] = [model.value, other.value];
  if (!current) return null;
  return away ? <Comparison current={current} away={away} /> : <Start current={current} />;
}
