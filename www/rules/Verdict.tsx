/** What the check of a rule found. */

import type { JSX } from 'preact';
import type { RuleFinding } from '../../pkg/faultline';
import { showRun } from '../run/actions';
import { withPhrases } from '../store/names';
import { type ActiveRule, activeRule } from '../store/view';
import { Icon } from '../ui/Icon';
import { Sentence } from '../ui/Sentence';
import type { Level } from '../ui/VerdictMark';

/** A rule that holds for a poor reason is shown as a warning. */
export function levelOf({ finding, remark }: RuleFinding): Level {
  return remark ? 'warning' : finding.verdict;
}

export function Explanation({ result: { finding, remark } }: { result: RuleFinding }): JSX.Element {
  return (
    <p>
      <Sentence text={remark ? withPhrases(remark) : finding.message} />
    </p>
  );
}

export function ShowRun({ result: { finding }, rule }: { result: RuleFinding; rule: ActiveRule }): JSX.Element | null {
  if (!finding.run) return null;
  const show = (): void => {
    activeRule.value = rule;
    showRun(finding, withPhrases(rule.title));
  };
  return (
    <button type="button" class="small" onClick={show}>
      <Icon name="play" /> Show me how
    </button>
  );
}
