/** The Partners panel: whether anyone can work with the model, and how they must behave. */

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { string } from 'valibot';
import type { Brief, ServicePool } from '../../pkg/faultline';
import { count } from '../base/text';
import { panel, useFailureCount } from '../panels/state';
import { FILE, saveFile } from '../store/files';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { keepSignal } from '../store/parts';
import { useJob } from '../store/useJob';
import { Assumptions } from '../ui/Assumptions';
import { JobStatus } from '../ui/JobStatus';
import { PoolChoice, TermsForm } from './Choices';
import { Matching } from './Matching';
import { OtherServices } from './OtherServices';
import { Play } from './Play';
import './service.css';
import { chosenPool, partnerFile, startTerms, terms } from './state';
import { Checks, Headline } from './Verdicts';
import { closeOwnView, showView, ViewButton } from './views';

const poolLane = createLane();
const lane = createLane();

function Service({ brief }: { brief: Brief }): JSX.Element {
  const job = useJob(lane, (call) => call('serviceVerdicts', brief), [brief]);
  const found = job.value;
  const built = useJob(lane, found && (() => lane.callAndEnd('guidelineVerdicts', brief)), [found]);
  const [controllable, ...others] = found?.checks ?? [];
  const verdict = controllable?.finding.verdict;
  useFailureCount('partners', Number(verdict === 'violated'));
  useLayoutEffect(() => {
    if (!found?.isGuideline) return;
    panel.value = 'partners';
    showView(brief, verdict === 'holds' ? 'guideline' : 'false-nodes');
  }, [found?.isGuideline]);
  useLayoutEffect(() => closeOwnView, [brief, model.value]);
  if (!found || !controllable) return <JobStatus doing="Looking for a partner" job={job} />;

  const size = built.value?.size;
  const isBpmn = model.value?.kind === 'bpmn';
  return (
    <>
      <Headline check={controllable} hasChannels={found.hasChannels} />
      {verdict === 'holds' && found.hasChannels && (
        <section class="stack">
          <h3>Get a partner</h3>
          <div class="row wrap">
            <ViewButton brief={brief} product="small-partner" isPrimary>
              {isBpmn && !found.hasDrawnPartner ? 'Fill the black box' : 'A small partner'}
            </ViewButton>
            <ViewButton brief={brief} product="most-permissive-partner">
              Most permissive partner
            </ViewButton>
          </div>
        </section>
      )}
      {found.hasChannels && verdict !== 'unknown' && (
        <section class="stack">
          <h3>{verdict === 'holds' ? 'How every partner must behave' : 'Why each attempt fails'}</h3>
          <JobStatus doing="Building the guideline" job={built} />
          {size && verdict === 'holds' && (
            <p class="hint" data-guideline={size.unknown ? 'unknown' : 'built'}>
              {size.unknown ??
                `The operating guideline has ${count(size.nodes ?? 0, 'node')} and ${count(size.edges ?? 0, 'edge')}.`}
            </p>
          )}
          {size && !size.unknown && (
            <div class="row wrap">
              {verdict === 'holds' && <ViewButton brief={brief} product="guideline" />}
              <ViewButton brief={brief} product="false-nodes" />
              {verdict === 'holds' && !found.isGuideline && <ViewButton brief={brief} product="interaction-graph" />}
              {verdict === 'holds' && <ViewButton brief={brief} product="public-view" />}
            </div>
          )}
        </section>
      )}
      {found.hasChannels && (
        <section class="stack">
          <h3>Try a partner</h3>
          <Matching brief={brief} hasDrawnPartner={found.hasDrawnPartner}>
            {!found.isGuideline && <Play brief={brief} />}
          </Matching>
        </section>
      )}
      <section class="stack">
        <h3>More checks</h3>
        <Checks checks={[...others, ...(built.value?.checks ?? [])]} />
      </section>
      <Assumptions texts={found.assumptions} />
    </>
  );
}

function ChosenService({ pools }: { pools: ServicePool[] }): JSX.Element {
  const isGone = chosenPool.value && !pools.some(({ id }) => id === chosenPool.value);
  const pool = (isGone ? undefined : chosenPool.value) ?? pools[0]?.id;
  const brief = useMemo(() => ({ pool: pool || undefined, terms: terms.value }), [pool, terms.value]);
  return (
    <>
      <PoolChoice pools={pools} pool={pool} />
      <Service brief={brief} />
    </>
  );
}

export function start(): void {
  startTerms();
  keepSignal('pool', chosenPool, { shape: string() });
  keepSignal('partner', partnerFile, { shape: FILE, toSaved: saveFile });
}

export function Panel(): JSX.Element {
  const pools = useJob(poolLane, () => poolLane.callAndEnd('servingPools'), []);
  return (
    <>
      {pools.value ? <ChosenService pools={pools.value} /> : <JobStatus doing="Looking for a partner" job={pools} />}
      <OtherServices />
      <TermsForm />
    </>
  );
}
