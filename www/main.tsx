import { render } from 'preact';
import './styles/tokens.css';
import './styles/controls.css';
import { startEditing } from './edit/state';
import { keepForOffline } from './offline';
import { startGuests } from './panels/guests';
import { startPanels } from './panels/state';
import { App } from './shell/App';
import { Workspace } from './shell/lazyWorkspace';
import { resume } from './shell/resume';
import { startTheme } from './shell/theme';
import { startStore } from './store/start';
import { startShortcuts } from './ui/keys';

startTheme();
startShortcuts();
startStore();
startPanels();
startGuests();
startEditing();
// The start page does not need it, but the first diagram should not wait for it.
void Workspace.preload();
render(<App />, document.getElementById('app') ?? document.body);
void resume();
keepForOffline();
