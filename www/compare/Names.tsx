/** Leaves names out of a comparison, or takes one for another. */

import type { JSX } from 'preact';
import type { NameMatch } from '../../pkg/faultline';
import { renamedSide, treatmentOf, withHidden, withTreatment } from './renaming';
import { criteria } from './state';

/** The values of the list's options. That of a partner is its index. */
const OPTIONS = { compare: '', hide: ':hidden' };

interface NameProps {
  name: string;
  /** How the other side spells it, if that has it too. */
  twin?: string;
  remark?: string;
  /** The names that it can be taken for. */
  partners: readonly string[];
}

function Name({ name, twin = name, remark, partners }: NameProps): JSX.Element {
  const treatment = treatmentOf(criteria.value, [name, twin]);
  const choose = (option: string): void => {
    const partner = option === OPTIONS.compare ? undefined : partners[Number(option)];
    const otherwise = option === OPTIONS.hide ? 'hide' : 'compare';
    criteria.value = withTreatment(criteria.peek(), [name, twin], partner ? { takenFor: partner } : otherwise);
  };
  return (
    <li class="row">
      <span class="grow clip" title={name}>
        {name} {remark && <span class="badge">{remark}</span>}
      </span>
      <select
        aria-label={name}
        value={typeof treatment === 'string' ? OPTIONS[treatment] : String(partners.indexOf(treatment.takenFor))}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        <option value={OPTIONS.compare}>Compare</option>
        <option value={OPTIONS.hide}>Hide</option>
        {partners.map((title, index) => (
          <option value={index}>
            {renamedSide(criteria.value) === 'new' ? 'Was' : 'Is now'} {title}
          </option>
        ))}
      </select>
    </li>
  );
}

export function Names({ matching, sides }: { matching: NameMatch; sides: [string, string] }): JSX.Element {
  const { shared, oneSided } = matching;
  // Pairs have the old side first.
  const [own, opposite] = renamedSide(criteria.value) === 'old' ? ([0, 1] as const) : ([1, 0] as const);
  const partners = oneSided[opposite];
  const hideAll = (): void => {
    criteria.value = withHidden(criteria.peek(), oneSided.flat());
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
            <Name key={names[0]} name={names[own]} twin={names[opposite]} partners={partners} />
          ))}
        </ul>
      </details>
    </section>
  );
}
