/** The Rules panel: the saved rules, the one that is being written, and the data. */

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import loadCore, { type SavedRule } from '../../pkg/faultline';
import { DataSection } from '../data/DataSection';
import { dataOverview, startData } from '../data/store';
import { holdsRules, model, setOptions } from '../store/model';
import { activeRule } from '../store/view';
import { Icon } from '../ui/Icon';
import { loadModule } from '../worker/modules';
import { Composer } from './Composer';
import { BLANK_DRAFT, defaultName, loadDraft, ruleDraft, startRuleDraft, unfinishedRule } from './draft';
import { startFollowingRenames } from './following';
import { RuleList } from './RuleList';
import './rules.css';

export async function start(): Promise<void> {
  await loadCore({ module_or_path: await loadModule('full') });
  startData();
  startRuleDraft();
  startFollowingRenames();
}

/** A link can bring a rule that is not in the list, and a reload one that was half written. The link's comes first. */
function resumeWriting(rules: readonly SavedRule[]): void {
  const active = activeRule.peek();
  const unlisted = rules.some(({ text }) => text === active?.text) ? undefined : active;
  const unfinished = unlisted && location.hash ? undefined : unfinishedRule();
  if (unfinished) {
    void loadDraft(unfinished.text, { name: unfinished.name, original: unfinished.original });
  } else if (unlisted) {
    const hasOwnName = unlisted.title !== defaultName(unlisted.text);
    void loadDraft(unlisted.text, { name: hasOwnName ? unlisted.title : '' });
  }
}

export function Panel(): JSX.Element | null {
  const data = dataOverview.value;
  const rules = data?.declarations.rules ?? [];
  useEffect(() => {
    if (data && !ruleDraft.peek()) resumeWriting(rules);
  }, [!data]);

  if (!data) return null;
  const current = ruleDraft.value ?? (rules.length ? undefined : BLANK_DRAFT);
  return (
    <>
      <section class="stack rules" aria-label="Rules">
        {!rules.length && (
          <div>
            <h2>What must always be true?</h2>
            <p class="hint">
              State a rule. Faultline checks it on every run, and colors the choices that keep or break it.
            </p>
          </div>
        )}
        <RuleList rules={rules} />
        {current ? (
          <Composer current={current} canClose={rules.length > 0} />
        ) : (
          <button type="button" class="primary" onClick={() => (ruleDraft.value = BLANK_DRAFT)}>
            <Icon name="plus" /> New rule
          </button>
        )}
        <label
          class="row hint"
          hidden={!rules.length && !ruleDraft.value}
          title="By default, a loop that can be left is left at last"
        >
          <input
            type="checkbox"
            checked={model.value?.options.unfair}
            onChange={(event) => void setOptions({ unfair: event.currentTarget.checked })}
          />
          Count runs that stay in a loop forever (unfair)
        </label>
      </section>
      {holdsRules() && <DataSection data={data} />}
    </>
  );
}
