/** Which colors the user looks at. */

import { computed, signal } from '@preact/signals';
import { withPhrases } from '../store/names';
import { activeRule } from '../store/view';

export type ViewName = 'unfolded' | 'lts';

/** Whether "the run finishes" colors the diagram while no rule does. */
export const showsFinishing = signal(false);

/** The element whose color is explained. */
export const explained = signal<string | undefined>(undefined);

export const ruleTitle = computed(() => (activeRule.value ? withPhrases(activeRule.value.title) : 'The run finishes'));

export const isColored = computed(() => !!activeRule.value || showsFinishing.value);

export const VIEW_TITLES: Record<ViewName, string> = { unfolded: 'Unfolded diagram', lts: 'State space' };
