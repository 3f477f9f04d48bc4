/** The Adapter panel: from message rules to a net that stands between the open model and another service. */

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { AdaptationView, InterfaceView } from '../../pkg/faultline';
import { addGuests, guests } from '../panels/guests';
import { TermsForm } from '../service/Choices';
import { startTerms, terms } from '../service/state';
import { openDetour } from '../store/detour';
import { download } from '../store/download';
import { setTyped } from '../store/drafts';
import { fileFromText } from '../store/files';
import { createLane } from '../store/lane';
import { useJob } from '../store/useJob';
import { Icon } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { TYPING_PAUSE_MS, useDebounced } from '../ui/useDebounced';
import { type ModelFile, namesAndContents } from '../worker/protocol';
import './admission.css';
import { Criteria, Messages, Warnings } from './Criteria';
import { ChooseGuests, RemoveGuest } from './Guests';

const reader = createLane();
const builder = createLane();

/** The rules are kept as one more guest, so that they can be typed or chosen. */
const isRuleFile = ({ name }: ModelFile): boolean => /\.ar$/i.test(name);

function Adapter({ result: { together, downloads } }: { result: AdaptationView }): JSX.Element {
  const openAll = (): void =>
    void openDetour({ files: together.map(({ name, text }) => fileFromText(name, text)), options: {} });
  return (
    <div class="row wrap">
      <button type="button" class="primary" title="Draw the services with the adapter between them" onClick={openAll}>
        Open them together
      </button>
      {downloads.map(({ name, text }) => (
        <button
          type="button"
          class="small"
          title={`Download ${name}`}
          onClick={() => download(name, text, 'text/plain')}
        >
          <Icon name="download" /> {name.replace(/.*\./, '.')}
        </button>
      ))}
    </div>
  );
}

interface InterfaceCardProps {
  /** Undefined for the open model. */
  file?: ModelFile;
  side: InterfaceView | undefined;
}

function InterfaceCard({ file, side }: InterfaceCardProps): JSX.Element {
  return (
    <section class="card" hidden={!file && !side}>
      <div class="row">
        <h3 class="grow clip">{file?.name ?? side?.file}</h3>
        {file && <RemoveGuest host="adapter" name={file.name} />}
      </div>
      <Messages label="Sends" names={side?.sends ?? []} />
      <Messages label="Receives" names={side?.receives ?? []} />
    </section>
  );
}

export const start = startTerms;

export function Panel(): JSX.Element {
  const all = guests.value.adapter ?? [];
  const ruleFile = all.findLast(isRuleFile);
  const others = all.filter((file) => !isRuleFile(file));
  // The same list while only the rules change.
  const services = useMemo(() => others, [others.length, ...others]);
  const typed = new TextDecoder().decode(ruleFile?.bytes);
  const ruleName = ruleFile?.name ?? 'rules.ar';
  const setRules = (text: string): void => {
    addGuests('adapter', [fileFromText(ruleName, text)]);
    setTyped('rules', text || undefined);
  };
  const saveRules = (): void => {
    download(ruleName, typed, 'text/plain');
    setTyped('rules', undefined);
  };
  const rules = useDebounced(typed, TYPING_PAUSE_MS);
  const sides = useJob(reader, (call) => call('interfaces', ...namesAndContents(services)), [services]);
  const [ownSide, ...otherSides] = sides.value ?? [];
  const isReady = services.length > 0 && rules !== undefined && !!sides.value;
  const job = useJob(
    builder,
    isReady ? (call) => call('adapt', ...namesAndContents(services), rules, terms.value) : undefined,
    [services, rules, terms.value],
  );
  return (
    <>
      <div>
        <h2>Make two services fit</h2>
        <p class="hint">Say which messages may become which. Faultline works out when, and checks the result.</p>
      </div>
      <JobStatus doing="Reading" job={sides} />
      <InterfaceCard side={ownSide} />
      {services.map((file) => (
        <InterfaceCard key={file.name} file={file} side={otherSides.find((side) => side.file === file.name)} />
      ))}
      {!services.length && <ChooseGuests host="adapter" label="Choose the other service" isPrimary />}
      <label class="field" hidden={!services.length}>
        Message rules
        <textarea
          class="mono"
          rows={6}
          spellcheck={false}
          placeholder={'a, b -> c;   # turn a and b into c\n-> c;        # make c\na -> ;       # drop a'}
          value={typed}
          onInput={({ currentTarget }) => setRules(currentTarget.value)}
        />
      </label>
      <div hidden={!services.length || !typed}>
        <button type="button" class="small" onClick={saveRules}>
          <Icon name="download" /> Save the rules
        </button>
      </div>
      <div class="stack" aria-live="polite">
        <JobStatus doing="Building" job={job} />
        {job.value && <Criteria criteria={job.value.criteria} />}
        {job.value && <Warnings warnings={job.value.warnings} />}
        {!!job.value?.together.length && <Adapter result={job.value} />}
      </div>
      <div class="more" hidden={!services.length}>
        <TermsForm />
      </div>
    </>
  );
}
