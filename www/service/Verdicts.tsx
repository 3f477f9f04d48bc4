import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ShownOutcome, NamedOutcome } from '../../pkg/faultline';
import { mainDiagram, reveal } from '../diagram/diagram';
import { marksOf, useMarks } from '../diagram/marks';
import { showRun } from '../run/actions';
import { panel } from '../store/view';
import { Icon } from '../ui/Icon';
import { Sentence } from '../ui/Sentence';
import { VerdictMark } from '../ui/VerdictMark';

/** What each check is called when it passes and when it fails. */
const TITLES: Record<string, [string, string]> = {
  'weak-soundness': ['Weakly sound: every run can finish', 'Not weakly sound'],
  soundness: ['Sound: every step can also happen', 'Not sound'],
  usability: ['Usable: with some partner it always finishes', 'Not usable'],
  acyclic: ['Acyclic: every conversation ends', 'A conversation can go on forever'],
  'no-false-nodes': ['The guideline has no false nodes', 'The guideline has false nodes'],
};

/** Paints the elements on the diagram while the panel shows. */
export function useMarked(elements: readonly string[], mark: string): void {
  const [diagram, isShown] = [mainDiagram.value, panel.value === 'partners'];
  const ids = (): string[] => (isShown ? elements.flatMap((id) => diagram?.locate(id)?.id ?? []) : []);
  useMarks(
    diagram,
    useMemo(() => marksOf(ids(), mark), [elements, isShown, diagram?.shown.value]),
  );
}

export function Show({ finding, title }: { finding: ShownOutcome; title: string }): JSX.Element | null {
  if (!finding.run && !finding.elements.length) return null;
  return (
    <div class="row wrap">
      {finding.run && (
        <button type="button" class="small" onClick={() => showRun(finding, title)}>
          <Icon name="play" /> Show me how
        </button>
      )}
      {finding.elements.length > 0 && (
        <button type="button" class="small" onClick={() => reveal(finding.elements, true)}>
          Show where
        </button>
      )}
    </div>
  );
}

export function Headline({ finding, hasChannels }: { finding: ShownOutcome; hasChannels: boolean }): JSX.Element {
  const [tone, title] = {
    holds: ['good', 'Controllable: a partner can work with it'],
    violated: ['bad', 'Not controllable: no partner can work with it'],
    unknown: ['plain', 'Not known whether a partner can work with it'],
  }[finding.verdict] as [string, string];
  useMarked(finding.elements, 'service-cause');
  return (
    <div class={`callout stack ${tone}`} data-check="controllable" data-verdict={finding.verdict} aria-live="polite">
      <h2>{title}</h2>
      <p>
        <Sentence
          text={
            finding.verdict === 'holds' && !hasChannels ? 'It exchanges no messages, and needs none.' : finding.message
          }
        />
      </p>
      <Show finding={finding} title={title} />
    </div>
  );
}

export function Checks({ checks }: { checks: readonly NamedOutcome[] }): JSX.Element {
  return (
    <ul class="list checks">
      {checks.map(({ name, finding }) => {
        const [passed, failed] = TITLES[name] ?? [name, name];
        const title = { holds: passed, violated: failed, unknown: `Not known: ${name.replaceAll('-', ' ')}` }[
          finding.verdict
        ];
        return (
          <li key={name} data-check={name} data-verdict={finding.verdict} title={finding.message}>
            <VerdictMark verdict={finding.verdict} />
            <div class="grow service-check">
              {title}
              {finding.verdict !== 'holds' && (
                <p class="hint">
                  <Sentence text={finding.message} />
                </p>
              )}
              <Show finding={finding} title={title} />
            </div>
          </li>
        );
      })}
    </ul>
  );
}
