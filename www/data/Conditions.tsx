/** The condition on each branch of each choice. One typed here stands in for the diagram's own. */

import type { JSX } from 'preact';
import type { BranchSummary, ChoiceSummary } from '../../pkg/faultline';
import { reveal } from '../diagram/main';
import { complain } from '../store/alerts';
import { model } from '../store/model';
import { nameOf } from '../store/names';
import { Sentence } from '../ui/Sentence';
import { declare } from './store';

/** An empty text sets the diagram's own condition aside. */
function setCondition({ flow, own }: BranchSummary, text: string): void {
  declare(({ conditions }) => {
    const others = conditions.filter((other) => other.flow !== flow);
    return { conditions: text === own ? others : [...others, { flow, text }] };
  }).catch(complain);
}

function Branch({ branch, isOfGateway }: { branch: BranchSummary; isOfGateway: boolean }): JSX.Element {
  const label = model.value?.elements.get(branch.flow)?.name || `To ${nameOf(branch.target)}`;
  return (
    <div class="field">
      <label class="field">
        <span class="hint clip">{label}</span>
        {branch.isDefault ? (
          <span class="muted">when no other condition holds</span>
        ) : (
          <input
            key={branch.text}
            class="mono"
            placeholder={isOfGateway || branch.own ? 'free choice' : 'always taken'}
            spellcheck={false}
            defaultValue={branch.text}
            onChange={(event) => setCondition(branch, event.currentTarget.value.trim())}
          />
        )}
      </label>
      {!branch.isDefault && branch.own && branch.own !== branch.text && (
        <div class="row hint">
          <span class="grow clip" title={branch.own}>
            Set aside: <code>{branch.own}</code>
          </span>
          <button
            type="button"
            class="small"
            title="Use the diagram's own condition"
            onClick={() => setCondition(branch, branch.own)}
          >
            Restore
          </button>
        </div>
      )}
      {branch.problem && (
        <span class="hint unread">
          Stays a free choice. <Sentence text={branch.problem} />
        </span>
      )}
    </div>
  );
}

export function Conditions({ choices }: { choices: readonly ChoiceSummary[] }): JSX.Element {
  const branches = choices.flatMap((choice) => choice.branches);
  const unread = branches.filter(({ problem }) => problem).length;
  return (
    <details>
      <summary>Conditions {unread > 0 && <span class="badge warn">{unread} not understood</span>}</summary>
      <ul class="list">
        {choices.map(({ node, branches }) => (
          <li key={node} class="card stack" role="group" aria-label={nameOf(node)} onFocusIn={() => reveal([node])}>
            <h3>{nameOf(node)}</h3>
            {branches.map((branch) => (
              <Branch
                key={branch.flow}
                branch={branch}
                isOfGateway={!!model.value?.elements.get(node)?.kind.endsWith('gateway')}
              />
            ))}
          </li>
        ))}
      </ul>
    </details>
  );
}
