import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { newDiagram } from '../edit/state';
import { panel } from '../panels/state';
import { cameFrom, goBack } from '../store/detour';
import { otherDrafts } from '../store/drafts';
import { close, model } from '../store/model';
import { Dialog } from '../ui/Dialog';
import { Icon, IconButton } from '../ui/Icon';
import { type Shortcut, shortcuts, useShortcuts } from '../ui/keys';
import { Changes } from './Changes';
import { Drafts } from './Drafts';
import { chooseFiles } from './files';
import { switchTheme } from './theme';
import { Examples } from './Welcome';

/** The title of the open dialog. */
const dialog = signal<'Examples' | 'Keys' | 'Unsaved diagrams' | undefined>(undefined);
const closeDialog = (): void => (dialog.value = undefined);

const SHORTCUTS: Shortcut[] = [
  { keys: ['o'], shown: 'O', does: 'Open files', run: chooseFiles },
  { keys: ['?'], shown: '?', does: 'Show these keys', run: () => (dialog.value = 'Keys') },
];

function Keys(): JSX.Element {
  return (
    <dl class="keys">
      {shortcuts.value.map(({ shown, does }) => (
        <>
          <dt>
            <kbd>{shown}</kbd>
          </dt>
          <dd>{does}</dd>
        </>
      ))}
    </dl>
  );
}

export function Header(): JSX.Element {
  useShortcuts(SHORTCUTS);
  const names = model.value?.files.map((file) => file.name).join(', ');
  return (
    <header class="row">
      <button type="button" class="quiet brand" title="Go to the start page" onClick={() => void close()}>
        <svg viewBox="0 0 32 32" aria-hidden="true">
          <path d="M15 2 1 16l13 13 2-9-5-4 5-6z" fill="var(--accent)" />
          <path d="m18 3 13 13-14 14 2-11-4-3 4-5z" fill="var(--bad)" />
        </svg>
        Faultline
      </button>
      <span class="clip muted" title={names}>
        {names}
      </span>
      {cameFrom.value && (
        <button type="button" class="small" title="Everything is as you left it" onClick={() => void goBack()}>
          <Icon name="back" /> <span class="clip">Back to {cameFrom.value.files[0]?.name}</span>
        </button>
      )}
      {names && <Changes />}
      <span class="grow" />
      {names && (
        <>
          {otherDrafts.value.length > 0 && (
            <button type="button" class="quiet" onClick={() => (dialog.value = 'Unsaved diagrams')}>
              Unsaved <span class="badge warn">{otherDrafts.value.length}</span>
            </button>
          )}
          <button type="button" class="quiet" title="Draw a new diagram" onClick={() => void newDiagram()}>
            New
          </button>
          <button type="button" class="quiet" title="Open files (O)" onClick={chooseFiles}>
            <Icon name="open" /> Open
          </button>
          <button type="button" class="quiet" onClick={() => (dialog.value = 'Examples')}>
            Examples
          </button>
          <button
            type="button"
            class="quiet"
            title="Compare with another version"
            hidden={model.value?.kind === 'decisions'}
            onClick={() => (panel.value = 'compare')}
          >
            Compare
          </button>
          <IconButton icon="keyboard" label="Keys" shortcut="?" onClick={() => (dialog.value = 'Keys')} />
        </>
      )}
      <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      {dialog.value && (
        <Dialog title={dialog.value} onClose={closeDialog}>
          {dialog.value === 'Keys' && <Keys />}
          {dialog.value === 'Examples' && <Examples onChosen={closeDialog} />}
          {dialog.value === 'Unsaved diagrams' && <Drafts onChosen={closeDialog} />}
        </Dialog>
      )}
    </header>
  );
}
