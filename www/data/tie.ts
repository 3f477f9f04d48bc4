import { complain, notify } from '../store/alerts';
import { nameOf } from '../store/names';
import { rewrite } from './store';

/** Makes two exclusive gateways follow one new variable, and tells the user how it went. */
export function tieChoices(first: string, second: string): Promise<void> {
  const notice = `"${nameOf(first)}" and "${nameOf(second)}" now follow one variable. It is listed under Rules.`;
  return rewrite((call) => call('withTie', first, second)).then(() => notify(notice), complain);
}
