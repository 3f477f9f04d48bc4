import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { discardDraft, type Draft, otherDrafts } from '../store/drafts';
import { openSnapshot } from '../store/snapshot';
import { IconButton } from '../ui/Icon';

function Entry({ draft, onChosen }: { draft: Draft; onChosen?: () => void }): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const time = draft.time && new Date(draft.time).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
  const goOn = (): void => {
    onChosen?.();
    void openSnapshot(draft.snapshot);
  };
  return (
    <li class="card row">
      <div class="grow">
        <strong>{draft.snapshot.files[0]?.name}</strong>
        <p class="hint">{isAsking ? 'Discard your changes for good?' : `Not downloaded${time ? ` · ${time}` : ''}`}</p>
      </div>
      {isAsking && (
        <button type="button" onClick={() => discardDraft(draft)}>
          Discard
        </button>
      )}
      <button type="button" hidden={isAsking} onClick={goOn}>
        Go on with it
      </button>
      <IconButton
        icon={isAsking ? 'cross' : 'trash'}
        label={isAsking ? 'Keep these changes' : 'Discard these changes'}
        onClick={() => setAsking(!isAsking)}
      />
    </li>
  );
}

export function Drafts({ onChosen }: { onChosen?: () => void }): JSX.Element {
  return (
    <ul class="drafts list">
      {otherDrafts.value.map((draft) => (
        <Entry key={draft.key} draft={draft} onChosen={onChosen} />
      ))}
    </ul>
  );
}
