/** What the colors are of, what they mean, and where they are decided. */

import type { JSX, RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ColorReport } from '../../pkg/faultline';
import { count } from '../base/text';
import { reveal } from '../diagram/main';
import { picking } from '../diagram/pick';
import { editor } from '../edit/state';
import { showRun } from '../run/actions';
import { complain } from '../store/alerts';
import { aside, closeAside } from '../store/aside';
import { nameOf } from '../store/names';
import type { Job } from '../store/useJob';
import { activeRule, ruleText, selected } from '../store/view';
import { IconButton } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';
import type { Call } from '../worker/connection';
import { Key } from './Key';
import { faultyIds, faultyKinds, overallVerdict, SIGNS } from './meanings';
import { KeySteps, Reason } from './Reason';
import { explained, ruleTitle, showsFinishing, VIEW_TITLES, type ViewName } from './state';
import { openedView, openView } from './views';

function switchOff(): void {
  showsFinishing.value = false;
  activeRule.value = undefined;
}

function OverallVerdict({ report, call }: { report: ColorReport; call: Call }): JSX.Element | null {
  const words = overallVerdict(report);
  const { cause } = report;
  const showCause = (): void =>
    void call('colorVerdict', ruleText.value).then((finding) => {
      showRun(finding, ruleTitle.value);
      reveal(finding.elements);
    }, complain);
  if (!words) return null;
  return (
    <div class={`callout ${words.tone}`}>
      <strong>{words.title}</strong> <Sentence text={words.text} /> {cause && <Sentence text={cause.message} />}{' '}
      {cause && (
        <button type="button" class="small" onClick={showCause}>
          Show the cause
        </button>
      )}
    </div>
  );
}

function Choices({ report }: { report: ColorReport }): JSX.Element | null {
  const ids = faultyIds(report);
  if (!ids.length) return null;
  const ask = (id: string): void => {
    explained.value = id;
    reveal([id]);
  };
  return (
    <ul class="list faulty-choices" aria-label={count(ids.length, 'faulty choice')}>
      {ids.map((id) => {
        const { message, kind } = report.faulty.find(({ element }) => element === id) ?? {};
        return (
          <li key={id}>
            <button type="button" class="quiet" onClick={() => ask(id)}>
              <span class="sign sign-faulty">{SIGNS.faulty}</span>
              <span class="grow">
                <Sentence text={message ?? `"${nameOf(id)}" ${faultyKinds(report.basis)[kind ?? 'GRB']}.`} />
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}

function ViewButton({ name }: { name: ViewName }): JSX.Element {
  const isOpen = openedView() === name;
  return (
    <button type="button" class="small" aria-pressed={isOpen} onClick={() => (isOpen ? closeAside() : openView(name))}>
      {VIEW_TITLES[name]}
    </button>
  );
}

/** Keeps the diagram above the legend, however many lines that takes. */
function useDock(): RefObject<HTMLElement | null> {
  const bar = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const element = bar.current;
    if (!element) return;
    const observer = new ResizeObserver(() =>
      element.parentElement?.style.setProperty('--legend-height', `${element.offsetHeight}px`),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return bar;
}

/** On a phone the explanations would leave no room for the diagram. */
const isScreenSmall = (): boolean => matchMedia('(max-width: 640px), (max-height: 500px)').matches;

export function Legend({ job, call }: { job: Job<ColorReport>; call: Call }): JSX.Element {
  const [isFolded, setFolded] = useState(false);
  const report = job.value;
  const asked = explained.value ?? selected.value;
  const needsRoom = !!aside.value || !!editor.value;
  useEffect(() => setFolded(needsRoom || isScreenSmall()), [needsRoom]);
  useEffect(() => {
    if (explained.value) setFolded(false);
  }, [explained.value]);
  const needsUnfolding = !!report && !report.matches && !report.unknown;
  return (
    <section ref={useDock()} class="legend row wrap" aria-label="Colors" data-start={report?.start}>
      <h3 class="grow clip" title={ruleTitle.value}>
        <Sentence text={ruleTitle.value} />
      </h3>
      <JobStatus doing="Coloring" job={job} />
      <div class="row legend-buttons">
        {report && (
          <>
            <button type="button" class="small" aria-pressed={!isFolded} onClick={() => setFolded(!isFolded)}>
              Why?
            </button>
            {needsUnfolding && <ViewButton name="unfolded" />}
            <ViewButton name="lts" />
          </>
        )}
        <IconButton icon="cross" label="Switch the colors off" onClick={switchOff} />
      </div>
      {report && <Key colors={report} />}
      {report && !isFolded && !picking.value && (
        <div class="explanations stack">
          <OverallVerdict report={report} call={call} />
          {asked && !report.unknown ? <Reason key={asked} id={asked} call={call} /> : <Choices report={report} />}
          {report.start === 'neutral' && <KeySteps call={call} />}
          {needsUnfolding && !asked && (
            <p class="hint">Some steps have no one color here. The unfolded diagram sorts them.</p>
          )}
        </div>
      )}
    </section>
  );
}
