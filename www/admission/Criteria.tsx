import type { JSX } from 'preact';
import type { CriterionView } from '../../pkg/faultline';
import { firstIf } from '../base/lists';
import { count } from '../base/text';
import { showRun } from '../run/actions';
import { withPhrases } from '../store/names';
import { Icon } from '../ui/Icon';
import { Hint, Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';

interface EvidenceProps {
  criterion: CriterionView;
  title: string;
  isExcerpt: boolean;
}

function Evidence({ criterion: { finding, run }, title, isExcerpt }: EvidenceProps): JSX.Element {
  return (
    <>
      <Hint text={finding.message} />
      {run.length > 0 && (
        <details>
          <summary>The run, in {count(run.length, 'step')}</summary>
          <ol class="story hint">
            {run.map((step) => (
              <li>
                <Sentence text={step} />
              </li>
            ))}
          </ol>
        </details>
      )}
      {finding.run && (
        <button type="button" class="small" onClick={() => showRun(finding, title, { isExcerpt })}>
          <Icon name="play" /> Show it in the baseline
        </button>
      )}
    </>
  );
}

interface CriteriaProps {
  criteria: readonly CriterionView[];
  /** They are about the open model as the stepper runs it, without other services. */
  isAlone?: boolean;
}

/** Those that do not hold come first. */
export function Criteria({ criteria, isAlone }: CriteriaProps): JSX.Element {
  const sorted = criteria.toSorted(firstIf(({ finding }) => finding.verdict !== 'holds'));
  return (
    <ul class="list checks criteria">
      {sorted.map((criterion) => {
        const { name, finding } = criterion;
        const title = withPhrases(criterion.title);
        return (
          <li key={name} data-check={name} data-verdict={finding.verdict} title={finding.message}>
            <VerdictMark verdict={finding.verdict} />
            <div class="grow">
              <Sentence text={title} />
              {finding.verdict !== 'holds' && <Evidence criterion={criterion} title={title} isExcerpt={!isAlone} />}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

export function Warnings({ warnings }: { warnings: readonly string[] }): JSX.Element {
  return (
    <>
      {warnings.map((text) => (
        <p class="callout warn">
          <Sentence text={text} />
        </p>
      ))}
    </>
  );
}

export function Messages({ label, names }: { label: string; names: readonly string[] }): JSX.Element | false {
  return (
    names.length > 0 && (
      <p class="hint">
        {label} <Sentence text={names.map((name) => `"${name}"`).join(', ')} />.
      </p>
    )
  );
}
