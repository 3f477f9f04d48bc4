/** The core makes saved rules follow what is renamed. The active rule and the one that is being written do so here. */

import type { SavedRule } from '../../pkg/faultline';
import { clerk } from '../data/store';
import { followers } from '../store/edits';
import { activeRule } from '../store/view';
import { draft, edit, load, textOf } from './draft';

followers.add(async (bytes) => {
  const after = async (rule: SavedRule | undefined): Promise<SavedRule | undefined> =>
    rule?.text ? clerk.call('ruleAfter', rule, bytes) : rule;
  const [active, written] = [activeRule.peek(), draft.peek()];
  const [colored, original, typed, shown] = await Promise.all([
    after(active && { name: active.title, text: active.text }),
    after(written?.original),
    after(written?.isTextOwn ? { name: '', text: written.text } : undefined),
    after(written && { name: '', text: textOf(written) }),
  ]);
  return () => {
    if (colored && active === activeRule.peek() && colored.text !== active?.text)
      activeRule.value = { text: colored.text, title: colored.name };
    if (!written || written !== draft.peek()) return;
    if (original && original.text !== written.original?.text) edit({ original });
    if (typed && typed.text !== written.text) edit({ text: typed.text });
    if (!shown || shown.text === textOf(written)) return;
    if (written.form === 'text') edit({ text: shown.text });
    else void load(shown.text, { form: written.form, ...(typed && { text: typed.text, isTextOwn: true }) });
  };
});
