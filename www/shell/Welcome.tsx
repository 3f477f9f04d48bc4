import type { JSX } from 'preact';
import { newDiagram } from '../edit/state';
import { EXAMPLES, openExample } from '../examples';
import { otherDrafts } from '../store/drafts';
import { Icon } from '../ui/Icon';
import { Drafts } from './Drafts';
import { chooseFiles } from './files';

export function Examples({ onChosen }: { onChosen?: () => void }): JSX.Element {
  return (
    <div class="examples">
      {Object.entries(EXAMPLES).map(([group, examples]) => (
        <>
          <h3 class="muted">{group}</h3>
          {examples.map((example) => (
            <button
              type="button"
              onClick={() => {
                onChosen?.();
                void openExample(example);
              }}
            >
              <span class={`badge ${example.tone}`}>{example.shows}</span>
              <strong>{example.title}</strong>
              <span class="hint">{example.story}</span>
            </button>
          ))}
        </>
      ))}
    </div>
  );
}

export function Welcome(): JSX.Element {
  return (
    <main class="welcome">
      <div>
        <h1>Find where your process goes wrong</h1>
        <p class="lead">Faultline tries every way through a BPMN diagram, and shows you the ones that end badly.</p>
        <div class="invitation stack">
          <div class="row wrap">
            <button type="button" class="primary" onClick={chooseFiles}>
              <Icon name="open" /> Open a BPMN file
            </button>
            <button type="button" onClick={() => void newDiagram()}>
              <Icon name="edit" /> New diagram
            </button>
          </div>
          <p class="muted">Or drop a file anywhere. It never leaves your computer.</p>
          <p class="hint">DMN decisions, choreographies, BPEL processes and Petri nets open too.</p>
        </div>
        {otherDrafts.value.length > 0 && (
          <>
            <h2>Go on where you left off</h2>
            <Drafts />
          </>
        )}
        <h2>Or try an example</h2>
        <Examples />
      </div>
    </main>
  );
}
