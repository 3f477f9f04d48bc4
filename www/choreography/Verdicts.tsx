import type { ComponentChildren, JSX } from 'preact';
import type { PeerFinding } from '../../pkg/faultline';
import { groupBy } from '../base/lists';
import { reveal } from '../diagram/main';
import { showRun } from '../run/actions';
import { useReopening } from '../store/aside';
import { Icon } from '../ui/Icon';
import { Hint, Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import { MailChart } from './MailChart';
import { explainedFailure, setting, showBelow } from './state';

function Heading({ check, children }: { check: PeerFinding; children?: ComponentChildren }): JSX.Element {
  const { name, title, finding } = check;
  return (
    <div class="peer-check" data-check={name} data-verdict={finding.verdict} title={finding.message}>
      <VerdictMark verdict={finding.verdict} />
      <div class="grow">
        {finding.verdict === 'violated' ? <h3>{title}</h3> : title}
        {children}
      </div>
    </div>
  );
}

/** Checks that fail in the same way share a card, which shows the last one's run. */
function FailureCard({ checks }: { checks: readonly PeerFinding[] }): JSX.Element {
  const shown = checks.at(-1) as PeerFinding;
  const { finding, chart } = shown;
  const show = (): void => {
    explainedFailure.value = shown;
    if (chart) showBelow('chart', <MailChart key={shown} chart={chart} message={finding.message} />, shown.name);
    reveal(finding.elements);
  };
  useReopening(`chart ${shown.name}`, show);
  return (
    <li class="card stack problem bad">
      {checks.map((check) => (
        <Heading check={check} />
      ))}
      <p>
        <Sentence text={finding.message} />
      </p>
      <div class="row wrap">
        <button type="button" class="primary" onClick={show}>
          <Icon name="chart" /> Show me how
        </button>
        {finding.run && (
          <button
            type="button"
            class="quiet"
            title="Step through the choreography, as far as it allows this run"
            onClick={() => showRun(finding, shown.title)}
          >
            Step through it
          </button>
        )}
      </div>
    </li>
  );
}

function FailureCards({ groups }: { groups: readonly PeerFinding[][] }): JSX.Element | null {
  if (!groups.length) return null;
  return (
    <ul class="list problems">
      {groups.map((checks) => (
        <FailureCard checks={checks} />
      ))}
    </ul>
  );
}

function Headline({ checks }: { checks: readonly PeerFinding[] }): JSX.Element {
  const verdicts = checks.map(({ finding }) => finding.verdict);
  if (verdicts.includes('violated')) return <h2>On their own, the participants can go wrong</h2>;
  if (verdicts.includes('unknown')) {
    return (
      <div class="callout plain">
        <h2>No full answer</h2>
        <p>No fault was found, but not everything could be checked.</p>
      </div>
    );
  }
  const { bound, notion } = setting.value;
  return (
    <div class="callout good">
      <h2>
        {notion === 'no-less'
          ? 'The participants can do all that is drawn'
          : 'The participants keep to the choreography'}
      </h2>
      <p>
        {checks.some(({ allSizes }) => allSizes === false)
          ? `This was checked only up to mailbox size ${bound}, because a full mailbox held a sender back.`
          : 'Each needs to know only its own messages. This holds for all mailbox sizes.'}
      </p>
    </div>
  );
}

const isViolated = ({ finding }: PeerFinding): boolean => finding.verdict === 'violated';

const isOfRealizability = (checks: readonly PeerFinding[]): boolean =>
  checks.some(({ name }) => name === 'sync' || name === 'async');

/** The children come right after the failures of realizability itself. */
export function Verdicts(props: { checks: readonly PeerFinding[]; children: ComponentChildren }): JSX.Element {
  const { checks, children } = props;
  const failures = [...groupBy(checks.filter(isViolated), ({ finding }) => finding.message).values()];
  const others = checks.filter((check) => !isViolated(check));
  return (
    <>
      <div aria-live="polite">
        <Headline checks={checks} />
      </div>
      <FailureCards groups={failures.filter(isOfRealizability)} />
      {children}
      <FailureCards groups={failures.filter((group) => !isOfRealizability(group))} />
      <div class="list checks" hidden={!others.length}>
        {others.map((check) => (
          <Heading check={check}>
            {check.allSizes !== undefined && (
              <p class="hint">
                {check.allSizes ? 'For all mailbox sizes' : `Only up to mailbox size ${setting.value.bound}`}
              </p>
            )}
            {check.finding.verdict === 'unknown' && <Hint text={check.finding.message} />}
          </Heading>
        ))}
      </div>
    </>
  );
}
