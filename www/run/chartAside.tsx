/** Opens the sequence chart beside the diagram. Its code is fetched when it first opens. */

import { aside } from '../store/aside';
import { lazy } from '../ui/lazy';

const ChartView = lazy(async () => (await import('./ChartView')).ChartView);

export const CHART = { name: 'chart', title: 'Sequence chart', content: <ChartView /> };

export function toggleChart(): void {
  aside.value = aside.value === CHART ? undefined : CHART;
}
