import type { JSX } from 'preact';
import type { NamedOutcome, ShownOutcome } from '../../pkg/faultline';
import { mainDiagram, zoomTo } from '../diagram/main';
import { useMark } from '../diagram/marks';
import { panel } from '../panels/state';
import { showRun } from '../run/actions';
import { Icon } from '../ui/Icon';
import { Hint, Sentence } from '../ui/Sentence';
import { toneOf, VerdictMark } from '../ui/VerdictMark';

/** Paints the elements on the diagram while the panel shows. */
export function useMarked(elements: readonly string[], mark: string): void {
  const diagram = mainDiagram.value;
  useMark(diagram, diagram && panel.value === 'partners' ? diagram.locateIds(elements) : [], mark);
}

export function EvidenceButtons({ finding, title }: { finding: ShownOutcome; title: string }): JSX.Element | null {
  if (!finding.run && !finding.elements.length) return null;
  return (
    <div class="row wrap">
      {finding.run && (
        <button type="button" class="small" onClick={() => showRun(finding, title)}>
          <Icon name="play" /> Show me how
        </button>
      )}
      {finding.elements.length > 0 && (
        <button type="button" class="small" onClick={() => zoomTo(finding.elements)}>
          Show where
        </button>
      )}
    </div>
  );
}

/** The verdict on controllability. */
export function Headline({ check, hasChannels }: { check: NamedOutcome; hasChannels: boolean }): JSX.Element {
  const { name, title, finding } = check;
  const { verdict } = finding;
  useMarked(finding.elements, 'service-cause');
  const message = verdict === 'holds' && !hasChannels ? 'It exchanges no messages, and needs none.' : finding.message;
  return (
    <div class={`callout stack ${toneOf(verdict)}`} data-check={name} data-verdict={verdict} aria-live="polite">
      <h2>{title}</h2>
      <p>
        <Sentence text={message} />
      </p>
      <EvidenceButtons finding={finding} title={title} />
    </div>
  );
}

export function Checks({ checks }: { checks: readonly NamedOutcome[] }): JSX.Element {
  return (
    <ul class="list checks">
      {checks.map(({ name, title, finding }) => (
        <li key={name} data-check={name} data-verdict={finding.verdict} title={finding.message}>
          <VerdictMark verdict={finding.verdict} />
          <div class="grow service-check">
            {title}
            {finding.verdict !== 'holds' && <Hint text={finding.message} />}
            <EvidenceButtons finding={finding} title={title} />
          </div>
        </li>
      ))}
    </ul>
  );
}
