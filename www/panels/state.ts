/** The panels beside the diagram, by name. The shell knows what each holds, and any feature may turn to one. */

import { signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import { array, picklist } from 'valibot';
import { onChange } from '../base/signals';
import { currentDocument, model } from '../store/model';
import { keepPart, keepSignal } from '../store/parts';

/** The names are a stored format. */
export const PANEL = picklist([
  'admission',
  'adapter',
  'problems',
  'run',
  'rules',
  'peers',
  'partners',
  'source',
  'compare',
  'share',
]);

export type PanelName = (typeof PANEL.options)[number];

export const panel = signal<PanelName>('problems');

/** The panels that the user has turned to, the latest last. Their work goes on while they are hidden. */
export const visited = signal<readonly PanelName[]>([]);

/** How many things fail in each panel. */
export const failureCounts = signal<Partial<Record<PanelName, number>>>({});

/** Shows the number on the panel's tab. */
export function useFailureCount(name: PanelName, failures: number): void {
  useLayoutEffect(() => {
    failureCounts.value = { ...failureCounts.peek(), [name]: failures };
  }, [failures]);
}

const firstPanel = (): PanelName => (model.peek()?.kind === 'choreography' ? 'peers' : 'problems');

/** The receiver of a link came for the diagram, not to share it. */
const panelForOthers = (): PanelName | undefined => visited.peek().findLast((name) => name !== 'share');

export function startPanels(): void {
  keepSignal('visited', visited, { shape: array(PANEL) });
  keepPart('panel', {
    shape: PANEL,
    save: (audience) => (audience === 'self' ? panel.peek() : panelForOthers()),
    restore: (saved) => (panel.value = saved ?? firstPanel()),
  });
  onChange([currentDocument, panel], () => {
    const shown = panel.peek();
    visited.value = [...visited.peek().filter((name) => name !== shown), shown];
  });
}
