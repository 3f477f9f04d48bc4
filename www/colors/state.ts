/** Which colors the user looks at. */

import { computed, signal } from '@preact/signals';
import { boolean } from 'valibot';
import { withPhrases } from '../store/names';
import { kept } from '../store/parts';
import { activeRule, currentDocument } from '../store/view';

export type ViewName = 'unfolded' | 'lts';

/** Whether "the run finishes" colors the diagram while no rule does. */
export const showsFinishing = kept<boolean>('finishing', boolean(), false);

/** The element whose color is explained. */
export const explained = signal<string | undefined>(undefined);

export const ruleText = computed(() => activeRule.value?.text);

export const ruleTitle = computed(() => (activeRule.value ? withPhrases(activeRule.value.title) : 'The run finishes'));

export const isColored = computed(() => !!activeRule.value || showsFinishing.value);

export const VIEW_TITLES: Record<ViewName, string> = { unfolded: 'Unfolded diagram', lts: 'State space' };

computed(() => [currentDocument.value, ruleText.value]).subscribe(() => (explained.value = undefined));
