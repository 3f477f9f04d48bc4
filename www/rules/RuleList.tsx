/** The saved rules, which are checked again whenever the model changes. */

import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import type { RuleFinding, SavedRule } from '../../pkg/faultline';
import { removed } from '../base/lists';
import { discard } from '../data/store';
import { panel, useFailureCount } from '../panels/state';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { withPhrases } from '../store/names';
import { useJob } from '../store/useJob';
import { activeRule } from '../store/view';
import { IconButton } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import type { Call } from '../worker/connection';
import { defaultName, loadDraft, ruleDraft } from './draft';
import { Explanation, levelOf, ShowRun } from './Verdict';

const checker = createLane();

interface RuleCardProps {
  rule: SavedRule;
  index: number;
  result: RuleFinding | undefined;
}

function RuleCard({ rule, index, result }: RuleCardProps): JSX.Element {
  const { name, text } = rule;
  const isActive = activeRule.value?.text === text;
  const hasOwnName = name !== defaultName(text);

  const open = (): void => void loadDraft(text, { name: hasOwnName ? name : '', original: rule });
  const remove = (): void => {
    if (isActive) activeRule.value = undefined;
    void discard('The rule', ({ rules }) => ({ rules: rules[index]?.text === text ? removed(rules, index) : rules }));
  };
  return (
    <li
      class={`card stack rule ${isActive ? 'active' : ''}`}
      data-check={`rule: ${name}`}
      data-verdict={result?.finding.verdict}
    >
      <div class="row">
        {result ? <VerdictMark verdict={levelOf(result)} /> : <span class="mark" title="Not checked yet" />}
        <h3 class="grow">{hasOwnName ? name : <Sentence text={withPhrases(name)} />}</h3>
      </div>
      {hasOwnName && <p class="hint rule-text">{withPhrases(text)}</p>}
      {result && levelOf(result) !== 'holds' && <Explanation result={result} />}
      <div class="row actions">
        {result && <ShowRun result={result} rule={{ text, title: name }} />}
        <button
          type="button"
          class="small"
          aria-pressed={isActive}
          title="Color the diagram by this rule"
          onClick={() => (activeRule.value = isActive ? undefined : { text, title: name })}
        >
          Colors
        </button>
        <span class="grow" />
        <IconButton icon="edit" label="Edit the rule" onClick={open} />
        <IconButton icon="trash" label="Delete the rule" onClick={remove} />
      </div>
    </li>
  );
}

export function RuleList({ rules }: { rules: readonly SavedRule[] }): JSX.Element {
  // Each verdict is shown as it arrives, so a slow rule does not hold back those before it.
  const results = useMemo(() => signal<ReadonlyMap<string, RuleFinding>>(new Map()), [model.value]);
  const checkAll = async (call: Call): Promise<void> => {
    for (const { text } of rules.filter((rule) => !results.peek().has(rule.text))) {
      const result = await call('checkSavedRule', text);
      results.value = new Map(results.peek()).set(text, result);
    }
  };
  const job = useJob(checker, rules.length ? checkAll : undefined, [JSON.stringify(rules)]);
  const broken = rules.filter(({ text }) => results.value.get(text)?.finding.verdict === 'violated');
  useFailureCount('rules', broken.length);

  // The first time that the user sees a broken rule here, the diagram shows why.
  const hasColored = useRef(false);
  const first = panel.value === 'rules' ? broken[0] : undefined;
  useEffect(() => {
    if (first && !hasColored.current && !ruleDraft.peek()) activeRule.value ??= { text: first.text, title: first.name };
    hasColored.current ||= !!first;
  }, [first]);

  return (
    <>
      <ul class="list" aria-label="Saved rules" hidden={!rules.length}>
        {rules.map((rule, index) => (
          <RuleCard key={index} rule={rule} index={index} result={results.value.get(rule.text)} />
        ))}
      </ul>
      <JobStatus doing="Checking the rules" job={job} />
    </>
  );
}
