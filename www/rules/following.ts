/** The core makes saved rules follow what is renamed. The active rule and the one that is being written do so here. */

import type { SavedRule } from '../../pkg/faultline';
import { declarationLane } from '../data/store';
import { followEdits } from '../store/edits';
import { activeRule } from '../store/view';
import { editDraft, loadDraft, ruleDraft, textOf } from './draft';

/** The rule as it must read once the main file has these bytes. */
async function ruleAfter(bytes: Uint8Array, rule: SavedRule): Promise<SavedRule> {
  return rule.text ? declarationLane.call('ruleAfter', rule, bytes) : rule;
}

const textAfter = async (bytes: Uint8Array, text: string): Promise<string> =>
  (await ruleAfter(bytes, { name: '', text })).text;

async function followWithActiveRule(bytes: Uint8Array): Promise<() => void> {
  const active = activeRule.peek();
  const renamed = active && (await ruleAfter(bytes, { name: active.title, text: active.text }));
  return () => {
    if (!renamed || active !== activeRule.peek() || renamed.text === active.text) return;
    activeRule.value = { text: renamed.text, title: renamed.name };
  };
}

async function followWithDraft(bytes: Uint8Array): Promise<() => void> {
  const draft = ruleDraft.peek();
  if (!draft) return () => undefined;
  const [original, ownText, shownText] = await Promise.all([
    draft.original && ruleAfter(bytes, draft.original),
    draft.isTextOwn ? textAfter(bytes, draft.text) : undefined,
    textAfter(bytes, textOf(draft)),
  ]);
  return () => {
    if (draft !== ruleDraft.peek()) return;
    if (original && original.text !== draft.original?.text) editDraft({ original });
    if (ownText !== undefined && ownText !== draft.text) editDraft({ text: ownText });
    if (shownText === textOf(draft)) return;
    if (draft.form === 'text') return editDraft({ text: shownText });
    const kept = ownText === undefined ? {} : { text: ownText, isTextOwn: true };
    void loadDraft(shownText, { form: draft.form, ...kept });
  };
}

export function startFollowingRenames(): void {
  followEdits(followWithActiveRule);
  followEdits(followWithDraft);
}
