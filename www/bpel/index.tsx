/** The Source tab: the text of a BPEL process, tied to its diagram, and its translations. */

import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Origins, Span } from '../../pkg/faultline';
import { panel } from '../panels/state';
import { download } from '../store/download';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { baseName } from '../store/names';
import { useJob } from '../store/useJob';
import { selected } from '../store/view';
import { JobStatus } from '../ui/JobStatus';
import type { Call } from '../worker/connection';
import { Listing } from './Listing';
import { useSourceMarks } from './marks';
import './source.css';
import { elementAt } from './spans';

const lane = createLane();
const translating = createLane();

interface Translation {
  readonly about: string;
  readonly save: string;
  readonly extension: string;
  /** The text to show, and the one to save. */
  readonly texts: (call: Call) => Promise<string[]>;
}

const TRANSLATIONS: Record<string, Translation> = {
  'CSP#': {
    about: 'The control flow for the PAT model checker, with a partner and assertions.',
    save: 'Download CSP#',
    extension: 'csp',
    texts: async (call) => [await call('export', 'csp')],
  },
  Z: {
    about: 'The types, messages and operations of the WSDL in Z notation.',
    save: 'Download LaTeX',
    extension: 'tex',
    texts: (call) => Promise.all([call('readableZ'), call('export', 'z')]),
  },
};

function Translated({ translation }: { translation: Translation }): JSX.Element {
  const job = useJob(translating, translation.texts, [translation]);
  const [shown, saved = shown] = job.value ?? [];
  if (shown === undefined || saved === undefined) return <JobStatus doing="Translating" job={job} />;
  return (
    <>
      <div class="row">
        <p class="hint grow">{translation.about}</p>
        <button
          type="button"
          class="small"
          onClick={() => download(`${baseName()}.${translation.extension}`, saved, 'text/plain')}
        >
          {translation.save}
        </button>
      </div>
      <Listing label="Translation" text={shown} />
    </>
  );
}

function Source({ origins }: { origins: Origins }): JSX.Element {
  const [file, setFile] = useState(0);
  const { marks, focus } = useSourceMarks(origins);
  useEffect(() => focus && setFile(focus.file), [focus]);
  const isInFile = (span: Span): boolean => span.file === file;
  const inFile = Object.entries(marks).map(([name, spans]) => [name, spans.filter(isInFile)] as const);
  const { files = [], texts = [] } = model.value ?? {};
  const isDrawn = origins.elements.some(([, span]) => isInFile(span));
  return (
    <>
      {origins.missing.length > 0 && (
        <p class="callout warn">
          Not opened: {origins.missing.join(', ')}. The control flow is checked without{' '}
          {origins.missing.length > 1 ? 'them' : 'it'}. Drop all files together to include what they define.
        </p>
      )}
      {files.length > 1 && (
        <select aria-label="File" value={file} onChange={({ currentTarget }) => setFile(currentTarget.selectedIndex)}>
          {files.map(({ name }, index) => (
            <option value={index}>{name}</option>
          ))}
        </select>
      )}
      {isDrawn && (
        <p class="hint">
          Click a line to find it in the diagram, or an element to find its lines.{' '}
          <span class="badge warn">Last step</span> <span class="badge bad">At fault</span>
        </p>
      )}
      <Listing
        key={file}
        label="Source text"
        text={texts[file] ?? ''}
        marks={Object.fromEntries(inFile)}
        focus={focus?.file === file ? focus : undefined}
        onPick={isDrawn ? (line) => (selected.value = elementAt(origins, file, line)) : undefined}
      />
    </>
  );
}

export function Panel(): JSX.Element {
  const [view, setView] = useState('Text');
  const origins = useJob(lane, (call) => call('origins'), []);
  const translation = TRANSLATIONS[view];
  useEffect(() => {
    if (selected.value && panel.value === 'source') setView('Text');
  }, [selected.value]);
  return (
    <div class="source stack">
      <div class="row" role="group" aria-label="What to show">
        {['Text', ...Object.keys(TRANSLATIONS)].map((name) => (
          <button type="button" class="small grow" aria-pressed={name === view} onClick={() => setView(name)}>
            {name}
          </button>
        ))}
      </div>
      {translation && <Translated translation={translation} />}
      {!translation &&
        (origins.value ? <Source origins={origins.value} /> : <JobStatus doing="Reading" job={origins} />)}
    </div>
  );
}
