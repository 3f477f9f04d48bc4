import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { failureCounts, panel, type PanelName, visited } from '../panels/state';
import { currentDocument, type Model, model } from '../store/model';
import type { Panel } from './panels';

/** A panel is mounted once it is needed, and stays so while hidden, so that its work goes on, until the next document. */
function useMountedPanels(panels: readonly Panel[], opened: Model | undefined): ReadonlySet<PanelName> {
  const mounted = useMemo(() => new Set<PanelName>(), [opened?.document]);
  for (const name of visited.value) mounted.add(name);
  for (const { name, isEager } of panels) if (opened && isEager?.(opened)) mounted.add(name);
  return mounted;
}

export function SidePanel({ panels }: { panels: readonly Panel[] }): JSX.Element {
  const tabs = useRef<HTMLDivElement>(null);
  const opened = model.value;
  const mounted = useMountedPanels(panels, opened);
  const shown = useMemo(
    () => panels.filter(({ name, applies }) => !applies || mounted.has(name) || (opened && applies(opened))),
    [opened, panel.value],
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
            {!!failureCounts.value[name] && <span class="badge bad">{failureCounts.value[name]}</span>}
          </button>
        ))}
      </div>
      {shown.map(({ name, Content }, index) => (
        <div key={name} role="tabpanel" id={`panel-${name}`} aria-labelledby={`tab-${name}`} hidden={index !== current}>
          {mounted.has(name) && <Content key={currentDocument.value} />}
        </div>
      ))}
    </aside>
  );
}
