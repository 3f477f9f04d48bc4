/** The graphs and partners that open beside the diagram. */

import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Brief, Product, ProductFormat } from '../../pkg/faultline';
import { DiagramView } from '../diagram/DiagramView';
import { explain } from '../store/alerts';
import { createLane } from '../store/lane';
import { baseName, model } from '../store/model';
import { useJob } from '../store/useJob';
import { type Aside, aside, useReopening } from '../store/view';
import { JobStatus } from '../ui/JobStatus';
import { save } from '../ui/save';
import { Sentence } from '../ui/Sentence';
import { Refusal } from '../worker/connection';
import { Graph } from './Graph';
import { openCopy } from './Play';

const lane = createLane();

const GRAPH_KEY =
  'The partner sends (!) or receives (?) along the arrows. Where it waits, it must offer what the node says.';
const PARTNER_KEY = 'It sends (!) or receives (?) along the arrows, and may stop in a final state.';

const VIEWS: Record<Product, { title: string; key: string }> = {
  guideline: { title: 'Operating guideline', key: GRAPH_KEY },
  'false-nodes': { title: 'False nodes', key: 'No partner may enter a red node. Click one to see why it fell.' },
  'interaction-graph': { title: 'Interaction graph', key: `Only what the service waits for. ${GRAPH_KEY}` },
  'public-view': { title: 'Public view', key: `A service with the same partners, and no secrets. ${PARTNER_KEY}` },
  'small-partner': { title: 'Small partner', key: `It does only what it must. ${PARTNER_KEY}` },
  'most-permissive-partner': { title: 'Most permissive partner', key: `It can do all that is safe. ${PARTNER_KEY}` },
};

const PURPOSES: Record<Product, string> = {
  guideline: 'All that a partner may do, and what it must be ready for',
  'false-nodes': 'The points of a conversation that no partner may come to, and why',
  'interaction-graph': 'The guideline without messages that are sent before they are needed',
  'public-view': 'A stand-in to hand to partners, which hides the inner steps',
  'small-partner': 'A partner that works, with no needless step',
  'most-permissive-partner': 'A partner that can do all that is safe',
};

/** A label and a file's ending. */
const FORMATS: Record<ProductFormat, [string, string]> = {
  fiona: ['Fiona (.og)', 'og'],
  wendy: ['Wendy (.og)', 'wendy.og'],
  bpmn: ['BPMN', 'bpmn'],
  owfn: ['Open net (.owfn)', 'owfn'],
  pnml: ['PNML', 'pnml'],
  sa: ['Service automaton (.sa)', 'sa'],
  svg: ['Picture (.svg)', 'svg'],
};

interface ViewProps {
  brief: Brief;
  product: Product;
}

const isPartner = (product: Product): boolean => product.endsWith('partner');

function Save({ brief, product }: ViewProps): JSX.Element {
  const nets: ProductFormat[] = ['owfn', 'pnml', 'sa', 'svg'];
  const formats: ProductFormat[] =
    product === 'public-view' ? nets : isPartner(product) ? ['bpmn', ...nets] : ['fiona', 'wendy', 'svg'];
  const chosen = (select: HTMLSelectElement): void => {
    const format = select.value as ProductFormat;
    select.value = '';
    save(`${baseName()}-${product}.${FORMATS[format][1]}`, lane.call('serviceFile', brief, product, format));
  };
  return (
    <select class="service-save" aria-label="Save as" onChange={({ currentTarget }) => chosen(currentTarget)}>
      <option value="" hidden selected>
        Save as…
      </option>
      {formats.map((format) => (
        <option value={format}>{FORMATS[format][0]}</option>
      ))}
    </select>
  );
}

function View({ brief, product }: ViewProps): JSX.Element {
  const [wantsPool, setWantsPool] = useState(isPartner(product) && model.value?.kind === 'bpmn');
  const job = useJob(
    lane,
    async (call) => {
      const refusal = (error: unknown): Refusal => {
        if (error instanceof Refusal) return error;
        throw error;
      };
      const pool = wantsPool ? await call('serviceFile', brief, product, 'bpmn').catch(refusal) : undefined;
      if (typeof pool === 'string') return { pool };
      const falseNodes = product === 'false-nodes' ? await call('falseNodes', brief) : [];
      return { svg: await call('serviceFile', brief, product, 'svg'), falseNodes, note: pool && explain(pool) };
    },
    [brief, product, wantsPool],
  );
  const shown = job.value;
  const texts = useMemo(() => (shown?.pool ? [shown.pool] : []), [shown]);
  if (!shown) {
    return (
      <div class="unfolded waiting">
        <JobStatus doing="Building it" job={job} />
      </div>
    );
  }
  const tools = (
    <>
      {isPartner(product) && (
        <button type="button" class="small" aria-pressed={wantsPool} onClick={() => setWantsPool(!wantsPool)}>
          As a pool
        </button>
      )}
      {shown.pool && (
        <button type="button" class="small" onClick={() => void openCopy(`${baseName()}-with-partner`, shown.pool)}>
          Open and check
        </button>
      )}
      <span class="grow" />
      <Save brief={brief} product={product} />
    </>
  );
  return shown.svg === undefined ? (
    <div class="unfolded">
      <div class="row wrap view-bar">{tools}</div>
      <DiagramView key={shown.pool} texts={texts} />
    </div>
  ) : (
    <Graph svg={shown.svg} falseNodes={shown.falseNodes} tools={tools}>
      <Sentence text={shown.note ? `There is no pool to show. ${shown.note}` : VIEWS[product].key} />
    </Graph>
  );
}

export const isOwnView = (shown: Aside | undefined): boolean =>
  Object.values(VIEWS).some(({ title }) => title === shown?.title);

export function showView(brief: Brief, product: Product): void {
  aside.value = { name: product, title: VIEWS[product].title, content: <View brief={brief} product={product} /> };
}

export function ViewButton(props: ViewProps & { isPrimary?: boolean; children?: ComponentChildren }): JSX.Element {
  const { brief, product, isPrimary, children } = props;
  const { title } = VIEWS[product];
  const isOpen = aside.value?.title === title;
  useReopening(product, () => showView(brief, product));
  return (
    <button
      type="button"
      class={isPrimary && !isOpen ? 'primary' : ''}
      aria-pressed={isOpen}
      title={PURPOSES[product]}
      onClick={() => (isOpen ? (aside.value = undefined) : showView(brief, product))}
    >
      {children ?? title}
    </button>
  );
}
