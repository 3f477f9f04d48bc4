/** Leaves names out of a comparison, or takes one for another. */

import type { JSX } from 'preact';
import type { NameMatch } from '../../pkg/faultline';
import { criteria } from './state';

const HIDDEN = ':hidden';

interface NameProps {
  name: string;
  /** How the other side spells it, if that has it too. */
  twin?: string;
  remark?: string;
  /** The names that it can be taken for. */
  partners: readonly string[];
}

function Name({ name, twin = name, remark, partners }: NameProps): JSX.Element {
  const { hide = [], rename = [], ...rest } = criteria.value;
  const isOwn = (other: string): boolean => other === name || other === twin;
  const partner = rename.find(([from]) => isOwn(from))?.[1];
  const renamed = rename.length ? rest.renamed : 'old';
  const choose = (index: string): void => {
    const chosen = index === '' ? undefined : partners[Number(index)];
    criteria.value = {
      ...rest,
      renamed,
      hide: [...hide.filter((it) => !isOwn(it)), ...(index === HIDDEN ? [name] : [])],
      rename: [...rename.filter(([from]) => !isOwn(from)), ...(chosen ? [[name, chosen] as [string, string]] : [])],
    };
  };
  return (
    <li class="row">
      <span class="grow clip" title={name}>
        {name} {remark && <span class="badge">{remark}</span>}
      </span>
      <select
        aria-label={name}
        value={hide.some(isOwn) ? HIDDEN : partner ? String(partners.indexOf(partner)) : ''}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        <option value="">Compare</option>
        <option value={HIDDEN}>Hide</option>
        {partners.map((title, index) => (
          <option value={index}>
            {renamed === 'new' ? 'Was' : 'Is now'} {title}
          </option>
        ))}
      </select>
    </li>
  );
}

export function Names({ matching, sides }: { matching: NameMatch; sides: [string, string] }): JSX.Element {
  const { shared, oneSided } = matching;
  const { hide = [], rename = [], renamed } = criteria.value;
  // Renamings stay with their file when the two are swapped.
  const own = rename.length && renamed === 'new' ? 1 : 0;
  const partners = oneSided[own ? 0 : 1];
  const hideAll = (): void => {
    const unmatched = oneSided.flat().filter((name) => !rename.flat().includes(name));
    criteria.value = { ...criteria.peek(), hide: [...new Set([...hide, ...unmatched])] };
  };
  return (
    <section class="stack compared-names">
      {oneSided.flat().length > 0 && (
        <>
          <div class="row">
            <h3 class="grow">Only on one side</h3>
            <button type="button" class="small" onClick={hideAll}>
              Hide these
            </button>
          </div>
          <ul class="list">
            {oneSided.flatMap((names, side) =>
              names.map((name) => (
                <Name key={name} name={name} remark={sides[side]} partners={side === own ? partners : []} />
              )),
            )}
          </ul>
        </>
      )}
      <details hidden={!shared.length}>
        <summary>On both sides ({shared.length})</summary>
        <ul class="list">
          {shared.map((names) => (
            <Name key={names[0]} name={names[own]} twin={names[own ? 0 : 1]} partners={partners} />
          ))}
        </ul>
      </details>
    </section>
  );
}
