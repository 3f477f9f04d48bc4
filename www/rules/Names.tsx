/** A blank that is filled by clicking the diagram. */

import type { JSX } from 'preact';
import { removed, replaced } from '../base/lists';
import { declarationLane } from '../data/store';
import { pickElement } from '../diagram/pick';
import { complain } from '../store/alerts';
import { canHappen } from '../store/elements';
import { phraseFor } from '../store/names';
import { Icon } from '../ui/Icon';

/** How a rule names the element that the user picks. */
export async function pickName(prompt: string): Promise<string | undefined> {
  const element = await pickElement(prompt, canHappen);
  try {
    return element && (await declarationLane.call('ruleName', element.id));
  } catch (error) {
    complain(error);
    return undefined;
  }
}

/** A rule has an element's id where its name is not unique, and a condition between bars. */
export function shownName(name: string): string {
  return phraseFor(name)?.replaceAll('"', '') ?? name.replace(/^\|(.*)\|$/s, '$1');
}

interface Props {
  names: readonly string[];
  /** What the blank is for, as in "Pick the first step". */
  prompt: string;
  onChange: (names: string[]) => void;
  /** Whether the last name can be taken out. */
  canBeEmpty?: boolean;
  /** Conditions that can fill it instead of an element. */
  conditions?: readonly string[];
}

export function Names({ names, prompt, onChange, canBeEmpty = true, conditions = [] }: Props): JSX.Element {
  const pick = async (index: number): Promise<void> => {
    const name = await pickName(prompt);
    if (name !== undefined && !names.includes(name)) onChange(replaced(names, index, name));
  };
  if (!names.length) {
    return (
      <div class="names">
        <button type="button" class="blank" onClick={() => void pick(0)}>
          <Icon name="pointer" /> {prompt}
        </button>
        {conditions.length > 0 && (
          <select
            class="condition"
            aria-label={`${prompt}: a condition instead`}
            value=""
            onChange={(event) => onChange([`|${event.currentTarget.value}|`])}
          >
            <option value="">or data…</option>
            {conditions.map((condition) => (
              <option>{condition}</option>
            ))}
          </select>
        )}
      </div>
    );
  }
  return (
    <div class="names">
      {names.map((name, index) => (
        <>
          {index > 0 && <span class="muted">or</span>}
          <span class="chip">
            <button type="button" title="Pick another one" onClick={() => void pick(index)}>
              <span class="clip">{shownName(name)}</span>
            </button>
            <button
              type="button"
              hidden={!canBeEmpty && names.length === 1}
              aria-label={`Remove ${shownName(name)}`}
              onClick={() => onChange(removed(names, index))}
            >
              <Icon name="cross" />
            </button>
          </span>
        </>
      ))}
      <button
        type="button"
        class="small quiet muted"
        title="Let another element count as well"
        onClick={() => void pick(names.length)}
      >
        + or
      </button>
    </div>
  );
}
