/** The Share panel. Nothing here reaches a server. */

import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Format } from '../../pkg/faultline';
import { count } from '../base/text';
import { type Picture, picture } from '../colors/picture';
import { savePicture, toPng } from '../colors/pictureFiles';
import { ruleTitle } from '../colors/state';
import { mainDiagram } from '../diagram/main';
import { panel } from '../panels/state';
import { complain } from '../store/alerts';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { baseName } from '../store/names';
import { useJob } from '../store/useJob';
import { ruleText } from '../store/view';
import { Icon } from '../ui/Icon';
import { Busy } from '../ui/JobStatus';
import { copy, save, saveBpmn } from '../ui/save';
import { Sentence } from '../ui/Sentence';
import { FORMATS } from './formats';
import { site, standaloneFile } from './standalone';
import { packView } from './view';

/** Mail and chat programs cut longer links, and Firefox opens none beyond the second length. */
const LONG_LINK = 8000;
const LONGEST_LINK = 1_048_576;

/** What a colored diagram is of, for the kinds of models that are no BPMN themselves. */
const SAVED_AS: Record<string, string> = { net: 'The net as a process', bpel: 'The drawing' };

const lane = createLane();
/** Never starts a worker: it only ties the link to the model that it was made of. */
const linkLane = createLane();

/** The file of the shown sheet with the colors: as the user has it, or as it is drawn. */
const painted = (method: 'painted' | 'paintedDrawing'): Promise<string> =>
  lane.call(method, ruleText.peek(), mainDiagram.peek()?.sheet.peek()?.file ?? 0);

async function coloredPicture(): Promise<Picture> {
  const [xml, colors] = await Promise.all([painted('paintedDrawing'), lane.call('colors', ruleText.peek())]);
  return picture(xml, colors, mainDiagram.peek()?.sheet.peek()?.subject.id);
}

/** A file cannot say that its colors are not known, and would look clean. */
async function coloredFile(): Promise<string> {
  const { unknown } = await lane.call('colors', ruleText.peek());
  if (unknown) throw new Error(`The colors are not known. ${unknown}`);
  return painted('painted');
}

const report = async (): Promise<string> => (await import('./report')).report(lane.call, await coloredPicture());

const makeLink = async (): Promise<string> => `${site()}#${await packView()}`;

const saveFile = (): void => save(`${baseName()}.html`, standaloneFile());

function Section(props: { title: string; about: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card stack">
      <div>
        <h3>{props.title}</h3>
        <p class="hint">{props.about}</p>
      </div>
      <div class="row wrap">{props.children}</div>
    </section>
  );
}

function Link(): JSX.Element {
  const isShown = panel.value === 'share';
  const length = useJob(linkLane, isShown ? makeLink : undefined, []).value?.length ?? 0;
  return (
    <Section title="Link" about="Opens all that you see, with its settings and scenarios, at the step where you are.">
      <button
        type="button"
        class="primary"
        disabled={length > LONGEST_LINK}
        onClick={() => void copy('The link', 'text/plain', makeLink())}
      >
        <Icon name="link" /> Copy link
      </button>
      {length > LONG_LINK && (
        <p class="callout warn" role="status">
          {length > LONGEST_LINK
            ? `A link would have ${count(length, 'character')}, which not every browser opens.`
            : `This link has ${count(length, 'character')}, and mail or chat programs may cut it short.`}{' '}
          <button type="button" class="small" onClick={saveFile}>
            Send a file instead
          </button>
        </p>
      )}
    </Section>
  );
}

export function Panel(): JSX.Element {
  const [working, setWorking] = useState(0);
  const track = <T,>(work: Promise<T>): Promise<T> => {
    setWorking((before) => before + 1);
    return work.finally(() => setWorking((before) => before - 1));
  };
  const action = (label: string, act: () => unknown): JSX.Element => (
    <button type="button" class="small" onClick={act}>
      {label}
    </button>
  );
  const drawn = (): Promise<Picture> => track(coloredPicture());
  const svgText = async (): Promise<string> => (await drawn()).svg;
  const formats = FORMATS.filter(({ format }) => format !== 'z' || model.value?.kind === 'bpel');
  const exported = (format: Format): Promise<string> => track(lane.call('export', format, ruleText.peek()));
  const print = async (): Promise<void> => (await import('./report')).print(await track(report()));
  const coloredBy = (
    <>
      Colored by: <Sentence text={ruleTitle.value} />
    </>
  );
  const wholeView = (
    <>
      <Link />
      <Section
        title="Self-contained file"
        about="One HTML file with the whole debugger, at this point. It works offline."
      >
        {action('Download HTML', saveFile)}
      </Section>
    </>
  );
  if (model.value?.kind === 'decisions') return wholeView;
  return (
    <>
      {wholeView}
      <Section title="Picture" about={coloredBy}>
        {action('Download SVG', () => savePicture(`${baseName()}-colored`, 'svg', drawn()))}
        {action('Download PNG', () => savePicture(`${baseName()}-colored`, 'png', drawn()))}
        {action('Copy SVG', () => copy('The SVG text', 'text/plain', svgText()))}
        {action('Copy PNG', () => copy('The picture', 'image/png', drawn().then(toPng)))}
      </Section>
      <Section
        title="Colored diagram"
        about={`${SAVED_AS[model.value?.kind ?? ''] ?? 'Your own file'} with these colors added, for any BPMN editor.`}
      >
        {action('Download .bpmn', () => saveBpmn(`${baseName()}-colored`, track(coloredFile())))}
      </Section>
      <Section title="Report" about="All findings with the picture, for paper or PDF.">
        {action('Print report', () => print().catch((error) => complain(error, 'The report could not be made.')))}
        {action('Download report', () => save(`${baseName()}-report.html`, track(report())))}
      </Section>
      <details>
        <summary>For other tools</summary>
        <div class="row wrap">
          {formats.map(({ format, label, extension }) =>
            action(label, () => save(`${baseName()}.${extension}`, exported(format))),
          )}
        </div>
      </details>
      {working > 0 && <Busy doing="Preparing" job={{ progress: lane.progress, cancel: () => lane.end() }} />}
      <p class="hint">Nothing is uploaded. Whoever gets a link or a file gets the whole diagram.</p>
    </>
  );
}
