/** The Rules panel: the saved rules, the one that is being written, and the data. */

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { DataSection } from '../data/DataSection';
import { overview } from '../data/store';
import { holdsRules, model, setOptions } from '../store/model';
import { activeRule } from '../store/view';
import { Icon } from '../ui/Icon';
import { Composer } from './Composer';
import { BLANK, defaultName, draft, load, unfinished } from './draft';
import './following';
import { RuleList } from './RuleList';
import './rules.css';

export function RulesPanel(): JSX.Element | null {
  const [data, active] = [overview.value, activeRule.value];
  const rules = data?.declarations.rules ?? [];

  // A link can bring a rule that is not in the list, and a reload one that was half written.
  useEffect(() => {
    if (!data || draft.peek()) return;
    const isListed = rules.some(({ text }) => text === active?.text);
    const kept = active && !isListed && location.hash ? undefined : unfinished();
    if (kept) void load(kept.text, { name: kept.name, original: kept.original });
    else if (active && !isListed)
      void load(active.text, { name: active.title === defaultName(active.text) ? '' : active.title });
  }, [!data]);

  if (!data) return null;
  const current = draft.value ?? (rules.length ? undefined : BLANK);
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
          <button type="button" class="primary" onClick={() => (draft.value = BLANK)}>
            <Icon name="plus" /> New rule
          </button>
        )}
        <label
          class="row hint"
          hidden={!rules.length && !draft.value}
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
