/** The views that open beside the diagram. Their code is fetched when they first do. */

import { aside } from '../store/aside';
import { lazy } from '../ui/lazy';
import { VIEW_TITLES, type ViewName } from './state';

const VIEWS = {
  unfolded: lazy(async () => (await import('./UnfoldedView')).UnfoldedView),
  lts: lazy(async () => (await import('./StateSpace')).StateSpace),
};

export function openView(name: ViewName): void {
  const View = VIEWS[name];
  aside.value = { name, title: VIEW_TITLES[name], content: <View /> };
}

export function openedView(): ViewName | undefined {
  return (['unfolded', 'lts'] as const).find((name) => VIEW_TITLES[name] === aside.value?.title);
}
