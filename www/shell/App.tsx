import type { JSX } from 'preact';
import { type Alert, alerts, dismiss } from '../store/alerts';
import { model, opening } from '../store/model';
import { IconButton } from '../ui/Icon';
import { Busy } from '../ui/JobStatus';
import { Sentence } from '../ui/Sentence';
import { DropZone } from './files';
import { Header } from './Header';
import { Workspace } from './lazyWorkspace';
import './shell.css';
import { Welcome } from './Welcome';

function Message({ alert }: { alert: Alert }): JSX.Element {
  return (
    <div class={`floating row ${alert.kind}`} role={alert.kind === 'error' ? 'alert' : 'status'}>
      <span class="grow">{alert.kind === 'error' ? alert.text : <Sentence text={alert.text} />}</span>
      <IconButton icon="cross" label="Dismiss" onClick={() => dismiss(alert)} />
    </div>
  );
}

function Alerts(): JSX.Element {
  const reader = opening.value;
  const messages = (kind: Alert['kind']): JSX.Element[] =>
    alerts.value.filter((alert) => alert.kind === kind).map((alert) => <Message key={alert.text} alert={alert} />);
  return (
    <>
      <div class="alerts stack">
        {reader && (
          <div class="floating opening">
            <Busy doing="Opening" job={{ progress: reader.progress, cancel: () => reader.end() }} />
          </div>
        )}
        {messages('error')}
      </div>
      <div class="alerts notices stack">{messages('notice')}</div>
    </>
  );
}

export function App(): JSX.Element {
  return (
    <div class="app">
      <Header />
      {model.value ? <Workspace /> : <Welcome />}
      <Alerts />
      <DropZone />
    </div>
  );
}
