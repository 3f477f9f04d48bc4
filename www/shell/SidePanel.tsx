import type { FunctionComponent, JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { ProblemsPanel } from '../problems/ProblemsPanel';
import { RunPanel } from '../run/RunPanel';
import { Scenarios } from '../scenarios/Scenarios';
import { PartnerAdvice } from '../service/PartnerAdvice';
import { counts } from '../store/counts';
import { hasMessages, isService, type Model, model } from '../store/model';
import { activeRule, currentDocument, guests, panel, type PanelName, visited } from '../store/view';
import { lazy } from '../ui/lazy';

interface Panel {
  readonly name: PanelName;
  readonly title: string;
  readonly Content: FunctionComponent;
  /** Without it, the panel is there for every model. */
  readonly applies?: (current: Model) => boolean;
}

const PANELS: Panel[] = [
  { name: 'problems', title: 'Problems', Content: ProblemsPanel },
  {
    name: 'run',
    title: 'Run',
    Content: () => (
      <RunPanel advice={<PartnerAdvice />}>
        <Scenarios />
      </RunPanel>
    ),
  },
  { name: 'rules', title: 'Rules', Content: lazy(async () => (await import('../rules')).RulesPanel) },
  {
    name: 'peers',
    title: 'Peers',
    Content: lazy(async () => (await import('../choreography')).PeersPanel),
    applies: ({ kind }) => kind === 'choreography',
  },
  {
    name: 'partners',
    title: 'Partners',
    Content: lazy(async () => (await import('../service')).PartnersPanel),
    applies: isService,
  },
  {
    name: 'source',
    title: 'Source',
    Content: lazy(async () => (await import('../bpel')).SourcePanel),
    applies: ({ kind }) => kind === 'bpel',
  },
  // Its tab appears when the header's button asks for it.
  {
    name: 'compare',
    title: 'Compare',
    Content: lazy(async () => (await import('../compare')).ComparePanel),
    applies: () => false,
  },
  // These two are asked for in the Partners panel.
  {
    name: 'admission',
    title: 'Admission',
    Content: lazy(async () => (await import('../admission/AdmissionPanel')).AdmissionPanel),
    applies: () => !!guests.peek().admission,
  },
  {
    name: 'adapter',
    title: 'Adapter',
    Content: lazy(async () => (await import('../admission/AdapterPanel')).AdapterPanel),
    applies: () => !!guests.peek().adapter,
  },
  { name: 'share', title: 'Share', Content: lazy(async () => (await import('../share')).SharePanel) },
];

const RULES_NAMESPACE = 'urn:faultline:rules';

/** A panel is mounted once it is needed, and stays so while hidden, so that its work goes on.
 * Another document starts them afresh. */
export function SidePanel(): JSX.Element {
  const tabs = useRef<HTMLDivElement>(null);
  const needed = useMemo(() => new Set<PanelName>(['problems', 'run']), [currentDocument.value]);
  for (const name of visited.value) needed.add(name);
  if (activeRule.value || model.value?.texts[0]?.includes(RULES_NAMESPACE)) needed.add('rules');
  const open = model.value;
  if (open?.kind === 'net' && hasMessages(open)) needed.add('partners');
  const shown = useMemo(
    () => PANELS.filter(({ name, applies }) => !applies || needed.has(name) || (open && applies(open))),
    [open, panel.value],
  );
  const current = shown.findIndex(({ name }) => name === panel.value);

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = { ArrowRight: 1, ArrowLeft: shown.length - 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    const tab = tabs.current?.children[(current + move) % shown.length] as HTMLElement;
    tab.focus();
    tab.click();
  };

  return (
    <aside class="side">
      <div ref={tabs} role="tablist" onKeyDown={onKeyDown}>
        {shown.map(({ name, title }, index) => (
          <button
            type="button"
            role="tab"
            id={`tab-${name}`}
            aria-controls={`panel-${name}`}
            aria-selected={index === current}
            tabIndex={index === current ? 0 : -1}
            onClick={() => (panel.value = name)}
          >
            {title}
            {!!counts.value[name] && <span class="badge bad">{counts.value[name]}</span>}
          </button>
        ))}
      </div>
      {shown.map(({ name, Content }, index) => (
        <div key={name} role="tabpanel" id={`panel-${name}`} aria-labelledby={`tab-${name}`} hidden={index !== current}>
          {needed.has(name) && <Content key={currentDocument.value} />}
        </div>
      ))}
    </aside>
  );
}
