/** The Adapter panel: from message rules to a net that stands between the open model and another service. */

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { AdaptationView } from '../../pkg/faultline';
import { terms } from '../service/state';
import { Terms } from '../service/Choices';
import { openDetour } from '../store/detour';
import { download } from '../store/download';
import { setTyped } from '../store/drafts';
import { createLane } from '../store/lane';
import { fileFromText } from '../store/model';
import { useJob } from '../store/useJob';
import { guests } from '../store/view';
import { Icon } from '../ui/Icon';
import { JobStatus } from '../ui/JobStatus';
import { TYPING_PAUSE_MS, useSettled } from '../ui/useSettled';
import './admission.css';
import { Criteria, Messages, Warnings } from './Criteria';
import { addGuests, ChooseGuests, RemoveGuest, unzipped } from './Guests';

const [reader, builder] = [createLane(), createLane()];

function Adapter({ result: { together, downloads } }: { result: AdaptationView }): JSX.Element {
  const openAll = (): void =>
    void openDetour({ files: together.map((it) => fileFromText(it.name, it.text)), options: {} });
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

export function AdapterPanel(): JSX.Element {
  const all = guests.value.adapter ?? [];
  // The rules are kept as one more file, so they can be typed or chosen.
  const [ruleFile, others] = [
    all.findLast(({ name }) => /\.ar$/i.test(name)),
    all.filter(({ name }) => !/\.ar$/i.test(name)),
  ];
  const services = useMemo(() => others, [others.length, ...others]);
  const typed = new TextDecoder().decode(ruleFile?.bytes);
  const ruleName = ruleFile?.name ?? 'rules.ar';
  const type = (text: string): void => {
    addGuests('adapter', [fileFromText(ruleName, text)]);
    setTyped({ rules: text || undefined });
  };
  const saveRules = (): void => {
    download(ruleName, typed, 'text/plain');
    setTyped({ rules: undefined });
  };
  const rules = useSettled(typed, TYPING_PAUSE_MS);
  const sides = useJob(reader, (call) => call('interfaces', ...unzipped(services)), [services]);
  const isReady = services.length > 0 && rules !== undefined && !!sides.value;
  const job = useJob(
    builder,
    isReady ? (call) => call('adapt', ...unzipped(services), rules, terms.value) : undefined,
    [services, rules, terms.value],
  );
  return (
    <>
      <div>
        <h2>Make two services fit</h2>
        <p class="hint">Say which messages may become which. Faultline works out when, and checks the result.</p>
      </div>
      <JobStatus doing="Reading" job={sides} />
      {[undefined, ...services].map((file, index) => {
        const side = sides.value?.find((it, at) => (file ? at > 0 && it.file === file.name : at === 0));
        return (
          <section key={index} class="card" hidden={!file && !side}>
            <div class="row">
              <h3 class="grow clip">{file?.name ?? side?.file}</h3>
              {file && <RemoveGuest host="adapter" name={file.name} />}
            </div>
            <Messages label="Sends" names={side?.sends ?? []} />
            <Messages label="Receives" names={side?.receives ?? []} />
          </section>
        );
      })}
      {!services.length && <ChooseGuests host="adapter" label="Choose the other service" isPrimary />}
      <label class="field" hidden={!services.length}>
        Message rules
        <textarea
          class="mono"
          rows={6}
          spellcheck={false}
          placeholder={'a, b -> c;   # turn a and b into c\n-> c;        # make c\na -> ;       # drop a'}
          value={typed}
          onInput={({ currentTarget }) => type(currentTarget.value)}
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
        <Terms />
      </div>
    </>
  );
}
