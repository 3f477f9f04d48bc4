/** Each participant's own part, and all of them as a collaboration. */

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Projection } from '../../pkg/faultline';
import { count } from '../base/text';
import { chooseOther } from '../compare/state';
import { MarkedDiagram } from '../diagram/MarkedDiagram';
import { useReopening } from '../store/aside';
import { openDetour } from '../store/detour';
import { fileFromText } from '../store/files';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { baseName } from '../store/names';
import { useJob } from '../store/useJob';
import { Icon } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { save, saveBpmn } from '../ui/save';
import { showBelow } from './state';

const drawer = createLane();
const writer = createLane();

const fileNameOf = (title: string | undefined, what: string): string =>
  [baseName(), title, what].filter(Boolean).join('-');

/** `title` tells the choreography from the others of its file, if there are any. */
function Collaboration({ id, title }: { id: string; title: string | undefined }): JSX.Element {
  const job = useJob(drawer, (call) => call('peers', { choreography: id }), [id]);
  const xml = job.value;
  const name = fileNameOf(title, 'peers');
  const texts = useMemo(() => (xml ? [xml] : []), [xml]);
  if (!xml) {
    return (
      <div class="below peers-waiting">
        <JobStatus doing="Drawing the peers" job={job} />
      </div>
    );
  }
  const step = async (): Promise<void> => {
    const options = { ...model.peek()?.options, network: 'inbox' } as const;
    await openDetour({ files: [fileFromText(`${name}.bpmn`, xml)], options }, { panel: 'run' });
  };
  return (
    <div class="below peers-view">
      <div class="row wrap view-bar">
        <span class="hint grow">
          Each pool is the smallest process that does one participant's part
          {title && (
            <>
              {' '}
              in <em class="name">{title}</em>
            </>
          )}
          .
        </span>
        <button type="button" class="small" onClick={() => void step()}>
          Open and step
        </button>
        <button type="button" class="small" onClick={() => saveBpmn(name, Promise.resolve(xml))}>
          Save .bpmn
        </button>
      </div>
      <MarkedDiagram key={xml} texts={texts} />
    </div>
  );
}

export function showPeers(id: string, title: string | undefined): void {
  showBelow('peers', <Collaboration id={id} title={title} />, id);
}

export function Peers({ projection, isOnlyOne }: { projection: Projection; isOnlyOne: boolean }): JSX.Element {
  const { id, title, peers } = projection;
  const distinction = isOnlyOne ? undefined : title;
  // Without a peer, it saves the whole choreography.
  const saveAut = (peer?: string): void =>
    save(`${fileNameOf(distinction, peer ?? 'minimal')}.aut`, writer.call('minimalAut', { choreography: id }, peer));
  const show = (): void => showPeers(id, distinction);
  useReopening(`peers ${id}`, show);
  if (!peers.length)
    return <p class="hint">No message is sent in {isOnlyOne ? 'this choreography' : title}, so there are no peers.</p>;
  return (
    <section class="stack">
      <h3>{isOnlyOne ? 'What each participant does' : `The participants of ${title}`}</h3>
      <div class="row wrap">
        <button type="button" onClick={show}>
          Show the peers
        </button>
        <button
          type="button"
          title="Check that pools which someone drew keep to this choreography"
          onClick={chooseOther}
        >
          Check a collaboration…
        </button>
      </div>
      <ul class="list">
        {peers.map(({ name, states, sends, receives }) => (
          <li class="card peer" data-peer={name}>
            <div class="row">
              <span class="grow">
                <span class="name">{name}</span>{' '}
                <span class="hint">{states ? count(states, 'state') : 'many states'}</span>
              </span>
              <button
                type="button"
                class="small quiet"
                title={`Save the peer of ${name} for CADP`}
                onClick={() => saveAut(name)}
              >
                <Icon name="download" /> .aut
              </button>
            </div>
            {sends.length > 0 && <p class="hint">Sends {sends.join(', ')}</p>}
            {receives.length > 0 && <p class="hint">Receives {receives.join(', ')}</p>}
          </li>
        ))}
      </ul>
      <div class="row">
        <button
          type="button"
          class="small"
          title="Save the minimal automaton of the choreography for CADP"
          onClick={() => saveAut()}
        >
          <Icon name="download" /> The whole choreography as .aut
        </button>
      </div>
    </section>
  );
}
