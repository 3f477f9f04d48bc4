import type { NeededChange } from '../../pkg/faultline';
import { complain, notify } from '../store/alerts';
import { declare } from './store';

/** Declares that some steps leave a variable as it is, and tells the user how it went. */
export function holdVariable({ variable, unchanged: added }: NeededChange): Promise<void> {
  const notice = `${variable} now keeps its value there. That is saved in the diagram, and listed under Rules.`;
  const holding = declare(({ unchanged = [] }) => {
    const isNew = (one: (typeof added)[number]): boolean =>
      !unchanged.some((old) => old.variable === one.variable && old.by === one.by);
    return { unchanged: [...unchanged, ...added.filter(isNew)] };
  });
  return holding.then(() => notify(notice), complain);
}
