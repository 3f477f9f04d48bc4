import type { ComponentChildren, JSX } from 'preact';
import type { PeerFinding } from '../../pkg/faultline';
import { reveal } from '../diagram/diagram';
import { showRun } from '../run/actions';
import { useReopening } from '../store/view';
import { Icon } from '../ui/Icon';
import { Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';
import { MailChart } from './MailChart';
import { explained, setting, showBelow } from './state';
import { titleOf } from './titles';

function Heading({ check, children }: { check: PeerFinding; children?: ComponentChildren }): JSX.Element {
  const { name, finding } = check;
  return (
    <div class="peer-check" data-check={name} data-verdict={finding.verdict} title={finding.message}>
      <VerdictMark verdict={finding.verdict} />
      <div class="grow">
        {finding.verdict === 'violated' ? <h3>{titleOf(check)}</h3> : titleOf(check)}
        {children}
      </div>
    </div>
  );
}

/** Checks that fail in the same way share a card, which shows the last one's run. */
function Failure({ checks, shown }: { checks: readonly PeerFinding[]; shown: PeerFinding }): JSX.Element {
  const { finding, chart } = shown;
  const show = (): void => {
    explained.value = shown;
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
            onClick={() => showRun(finding, titleOf(shown))}
          >
            Step through it
          </button>
        )}
      </div>
    </li>
  );
}

function Headline({ checks }: { checks: readonly PeerFinding[] }): JSX.Element {
  const verdicts = checks.map(({ finding }) => finding.verdict);
  if (verdicts.includes('violated')) return <h2>On their own, the participants can go wrong</h2>;
  const isSure = !verdicts.includes('unknown');
  const { bound, notion } = setting.value;
  const claim =
    notion === 'no-less' ? 'The participants can do all that is drawn' : 'The participants keep to the choreography';
  return (
    <div class={`callout ${isSure ? 'good' : 'plain'}`}>
      <h2>{isSure ? claim : 'No full answer'}</h2>
      <p>
        {!isSure
          ? 'No fault was found, but not everything could be checked.'
          : checks.some(({ allSizes }) => allSizes === false)
            ? `This was checked only up to mailbox size ${bound}, because a full mailbox held a sender back.`
            : 'Each needs to know only its own messages. This holds for all mailbox sizes.'}
      </p>
    </div>
  );
}

/** The children come right after the failures of realizability itself. */
export function Verdicts({
  checks,
  children,
}: {
  checks: readonly PeerFinding[];
  children: ComponentChildren;
}): JSX.Element {
  const failures = new Map<string, PeerFinding[]>();
  const rest = checks.filter(({ finding }) => finding.verdict !== 'violated');
  for (const check of checks.filter((check) => !rest.includes(check)))
    failures.set(check.finding.message, [...(failures.get(check.finding.message) ?? []), check]);
  const cards = (areFirst: boolean): JSX.Element | false => {
    const groups = [...failures.values()].filter(
      (alike) => alike.some(({ name }) => /^a?sync$/.test(name)) === areFirst,
    );
    return (
      groups.length > 0 && (
        <ul class="list problems">
          {groups.map((alike) => alike.slice(-1).map((shown) => <Failure checks={alike} shown={shown} />))}
        </ul>
      )
    );
  };
  return (
    <>
      <div aria-live="polite">
        <Headline checks={checks} />
      </div>
      {cards(true)}
      {children}
      {cards(false)}
      <div class="list checks" hidden={!rest.length}>
        {rest.map((check) => (
          <Heading check={check}>
            {check.allSizes !== undefined && (
              <p class="hint">
                {check.allSizes ? 'For all mailbox sizes' : `Only up to mailbox size ${setting.value.bound}`}
              </p>
            )}
            {check.finding.verdict === 'unknown' && (
              <p class="hint">
                <Sentence text={check.finding.message} />
              </p>
            )}
          </Heading>
        ))}
      </div>
    </>
  );
}
