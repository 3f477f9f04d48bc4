/** What each panel holds, and when it is offered. A feature whose code is fetched later is started here. */

import type { FunctionComponent, JSX } from 'preact';
import { LoneProblems } from '../decisions';
import { guests } from '../panels/guests';
import type { PanelName } from '../panels/state';
import { ProblemsPanel } from '../problems/ProblemsPanel';
import { RunPanel } from '../run/RunPanel';
import { Scenarios } from '../scenarios/Scenarios';
import { PartnerAdvice } from '../service/PartnerAdvice';
import { hasMessages, isService, type Model } from '../store/model';
import { activeRule } from '../store/view';
import { lazy } from '../ui/lazy';

export interface Panel {
  readonly name: PanelName;
  readonly title: string;
  readonly Content: FunctionComponent;
  /** Whether it has a tab before anything has asked for it. Without this, it always has one. */
  readonly applies?: (current: Model) => boolean;
  /** Whether its work begins before the user turns to it. */
  readonly isEager?: (current: Model) => boolean;
}

/** What the module of such a feature exports. */
interface Feature {
  readonly start?: () => void | Promise<void>;
  readonly Panel: FunctionComponent;
}

/** Fetches a feature's code, starts it, and shows its panel. */
function feature(fetchCode: () => Promise<Feature>): FunctionComponent {
  return lazy(async () => {
    const { start, Panel } = await fetchCode();
    await start?.();
    return Panel;
  });
}

function RunAndScenarios(): JSX.Element {
  return (
    <RunPanel advice={<PartnerAdvice />}>
      <Scenarios />
    </RunPanel>
  );
}

const RULES_NAMESPACE = 'urn:faultline:rules';

const SHARE: Panel = { name: 'share', title: 'Share', Content: feature(() => import('../share')) };

export const PANELS: Panel[] = [
  { name: 'problems', title: 'Problems', Content: ProblemsPanel, isEager: () => true },
  { name: 'run', title: 'Run', Content: RunAndScenarios, isEager: () => true },
  {
    name: 'rules',
    title: 'Rules',
    Content: feature(() => import('../rules')),
    isEager: ({ texts }) => !!activeRule.value || !!texts[0]?.includes(RULES_NAMESPACE),
  },
  {
    name: 'peers',
    title: 'Peers',
    Content: feature(() => import('../choreography')),
    applies: ({ kind }) => kind === 'choreography',
  },
  {
    name: 'partners',
    title: 'Partners',
    Content: feature(() => import('../service')),
    applies: isService,
    isEager: (current) => current.kind === 'net' && hasMessages(current),
  },
  {
    name: 'source',
    title: 'Source',
    Content: feature(() => import('../bpel')),
    applies: ({ kind }) => kind === 'bpel',
  },
  // Its tab appears when the header's button asks for it.
  { name: 'compare', title: 'Compare', Content: feature(() => import('../compare')), applies: () => false },
  // These two are asked for in the Partners panel.
  {
    name: 'admission',
    title: 'Admission',
    Content: feature(() => import('../admission/AdmissionPanel')),
    applies: () => !!guests.peek().admission,
  },
  {
    name: 'adapter',
    title: 'Adapter',
    Content: feature(() => import('../admission/AdapterPanel')),
    applies: () => !!guests.peek().adapter,
  },
  SHARE,
];

/** Those of DMN files without a process. */
export const DECISION_PANELS: Panel[] = [
  { name: 'problems', title: 'Problems', Content: LoneProblems, isEager: () => true },
  SHARE,
];
