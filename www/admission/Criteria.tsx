import type { JSX } from 'preact';
import type { CriterionView } from '../../pkg/faultline';
import { showRun } from '../run/actions';
import { withPhrases } from '../store/names';
import { Icon } from '../ui/Icon';
import { count, Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';

/** Each as what is asked, whatever the answer. */
const TITLES: Record<string, string | undefined> = {
  baseline: 'The baseline keeps its own rules',
  controllable: 'A partner can work with it',
  acyclic: 'No conversation with it goes on forever',
  'no-false-nodes': 'Its guideline has no false nodes',
  adaptable: 'The rules allow an adapter',
  completes: 'Together they can always finish',
  'messages-delivered': 'Every message is received',
};

interface EvidenceProps {
  criterion: CriterionView;
  title: string;
  isExcerpt: boolean;
}

function Evidence({ criterion: { finding, run }, title, isExcerpt }: EvidenceProps): JSX.Element {
  return (
    <>
      <p class="hint">
        <Sentence text={finding.message} />
      </p>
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

/** `isAlone` says that they are about the open model as the stepper runs it. */
export function Criteria({
  criteria,
  isAlone,
}: {
  criteria: readonly CriterionView[];
  isAlone?: boolean;
}): JSX.Element {
  return (
    <ul class="list checks criteria">
      {criteria
        .toSorted((a, b) => Number(a.finding.verdict === 'holds') - Number(b.finding.verdict === 'holds'))
        .map((criterion) => {
          const { name, finding } = criterion;
          const title = TITLES[name] ?? withPhrases(name.replace(/^rule: /, ''));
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
