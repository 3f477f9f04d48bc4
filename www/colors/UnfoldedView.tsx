/** The generated diagram on which the colors fit. Pointing at a copy or at its source marks the other. */

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { Unfolded } from '../../pkg/faultline';
import { count } from '../base/text';
import type { Diagram } from '../diagram/diagram';
import { DiagramView } from '../diagram/DiagramView';
import { reveal } from '../diagram/main';
import { useMark } from '../diagram/marks';
import { explain } from '../store/alerts';
import { createLane } from '../store/lane';
import { baseName } from '../store/names';
import { useJob } from '../store/useJob';
import { hovered, ruleText, selected } from '../store/view';
import { JobStatus } from '../ui/JobStatus';
import { saveBpmn } from '../ui/save';
import { Sentence } from '../ui/Sentence';
import type { Call } from '../worker/connection';
import type { Colors } from './meanings';
import { Painting } from './Painting';
import { picture } from './picture';
import { savePicture } from './pictureFiles';

const lane = createLane();

async function unfold(call: Call, rule: string | undefined): Promise<Unfolded & Colors> {
  const [unfolded, { basis }] = await Promise.all([call('unfolded', rule), call('colors', rule)]);
  return { ...unfolded, basis };
}

function Layers({ diagram, unfolded }: { diagram: Diagram; unfolded: Unfolded & Colors }): JSX.Element {
  const sources = useMemo(() => new Map(unfolded.sources), [unfolded]);
  const showSource = (id: string | undefined): void => reveal([sources.get(id ?? '') ?? '']);
  useLayoutEffect(() => {
    const stops = [
      diagram.on('hover', (id) => (hovered.value = sources.get(id ?? ''))),
      diagram.on('out', () => (hovered.value = undefined)),
      diagram.on('click', showSource),
    ];
    return () => stops.forEach((stop) => stop());
  }, [diagram, sources]);
  const pointed = hovered.value ?? selected.value;
  const copies = unfolded.sources.filter(([, source]) => source === pointed).map(([copy]) => copy);
  useMark(diagram, copies, 'pointed');
  return <Painting diagram={diagram} colors={unfolded} onAsk={showSource} />;
}

export function UnfoldedView(): JSX.Element {
  const rule = ruleText.value;
  const job = useJob(lane, (call) => unfold(call, rule), [rule]);
  const unfolded = job.value;
  const texts = useMemo(() => (unfolded ? [unfolded.xml] : []), [unfolded]);
  if (!unfolded) {
    return (
      <div class="unfolded below waiting">
        {job.status === 'failed' ? (
          <p class="callout plain" role="status">
            <strong>There is no readable unfolded diagram.</strong> <Sentence text={explain(job.error)} /> The colors on
            the original still hold, and the state space shows the rest.
          </p>
        ) : (
          <JobStatus doing="Unfolding" job={job} />
        )}
      </div>
    );
  }
  const name = `${baseName()}-unfolded`;
  return (
    <div class="unfolded below">
      <div class="row wrap view-bar">
        <span class="hint grow">
          The same runs, with tasks copied so that each has one color: {count(unfolded.tasks, 'task')} for the
          original's {unfolded.originalTasks}.
        </span>
        {(['svg', 'png'] as const).map((format) => (
          <button
            type="button"
            class="small"
            onClick={() => savePicture(name, format, picture(unfolded.xml, unfolded))}
          >
            Save {format.toUpperCase()}
          </button>
        ))}
        <button type="button" class="small" onClick={() => saveBpmn(name, Promise.resolve(unfolded.xml))}>
          Save .bpmn
        </button>
      </div>
      <DiagramView key={unfolded.xml} texts={texts}>
        {(diagram) => <Layers diagram={diagram} unfolded={unfolded} />}
      </DiagramView>
    </div>
  );
}
