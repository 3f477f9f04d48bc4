/** Quick fixes, on the card of the problem that each removes. */

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Suggestion } from '../../pkg/faultline';
import { complain, notify } from '../store/alerts';
import { aside, closeAside } from '../store/aside';
import { edit } from '../store/edits';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { type Job, useJob } from '../store/useJob';
import { Icon } from '../ui/Icon';
import { Sentence } from '../ui/Sentence';
import type { Call } from '../worker/connection';
import { Cancelled } from '../worker/errors';
import { type Item, withConsequences } from './findings';
import './fixes.css';
import { FixPreview } from './FixPreview';

/** The verdicts come first, also on the network, and a user who goes on editing needs no fix yet. */
const PAUSE_MS = 400;
const PREVIEW = 'Preview of the fix';

const lane = createLane();

async function search(call: Call): Promise<Suggestion[]> {
  const asked = model.peek();
  await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  if (asked !== model.peek()) throw new Cancelled();
  return call('fixes');
}

export function useFixes(problems: readonly Item[]): Job<Suggestion[]> {
  const current = model.value;
  useEffect(() => {
    if (aside.peek()?.title === PREVIEW) closeAside();
  }, [current]);
  return useJob(lane, problems.length && current?.kind === 'bpmn' ? search : undefined, []);
}

function apply({ fix, text }: Suggestion): void {
  const checked = model.peek();
  // It was confirmed for one version only, which a second click or an edit under way has already replaced.
  edit((before) => (before === checked ? text : Promise.reject(new Cancelled()))).then(
    (isDone) => isDone && notify(`Applied: ${fix.title}.`),
    complain,
  );
}

function Offer({ suggestion }: { suggestion: Suggestion }): JSX.Element {
  const { title, effect } = suggestion.fix;
  const applyButton = (kind: string): JSX.Element => (
    <button type="button" class={`small ${kind}`} onClick={() => apply(suggestion)}>
      <Icon name="check" /> Apply fix
    </button>
  );
  const preview = (): void => {
    const content = <FixPreview suggestion={suggestion} lane={lane} action={applyButton('primary')} />;
    aside.value = { title: PREVIEW, content };
  };
  return (
    <div class="fix stack">
      <p>
        <Sentence text={`${title}.`} />{' '}
        <span class="muted">
          <Sentence text={effect} />
        </span>
      </p>
      <div class="row">
        {applyButton('')}
        <button type="button" class="small quiet" onClick={preview}>
          Preview
        </button>
      </div>
    </div>
  );
}

const removes = ({ fix }: Suggestion, item: Item): boolean =>
  withConsequences(item).some(
    ({ kind = '', finding }) =>
      fix.checks.includes(kind) || ((fix.kind ?? kind) === kind && fix.problems.includes(finding.elements[0] ?? '')),
  );

/** A fix that removes several problems stands at the first of them. */
export function Fixes(props: { item: Item; all: readonly Item[]; found: readonly Suggestion[] }): JSX.Element | null {
  const { item, all, found } = props;
  const helpful = found.filter((suggestion) => removes(suggestion, item));
  const homeOf = (suggestion: Suggestion): number => all.findIndex((other) => removes(suggestion, other));
  const [first, ...others] = helpful.filter((suggestion) => all[homeOf(suggestion)] === item);
  if (!helpful[0]) return null;
  if (!first) return <p class="hint">A fix for problem {homeOf(helpful[0]) + 1} removes this too.</p>;
  return (
    <div class="fixes callout good stack">
      <h4 title="Faultline has checked that it removes this problem and brings no new one">Checked fix</h4>
      <Offer suggestion={first} />
      {others.length > 0 && (
        <details>
          <summary>{others.length > 1 ? `${others.length} other fixes` : 'Another fix'}</summary>
          <div class="stack">
            {others.map((suggestion) => (
              <Offer suggestion={suggestion} />
            ))}
          </div>
        </details>
      )}
    </div>
  );
}
