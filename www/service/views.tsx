/** The graphs and partners that open beside the diagram. */

import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Brief, FalseNode, Product, ProductFormat } from '../../pkg/faultline';
import { DiagramView } from '../diagram/DiagramView';
import { explain } from '../store/alerts';
import { aside, closeAside, useReopening } from '../store/aside';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { baseName } from '../store/names';
import { useJob } from '../store/useJob';
import { JobStatus } from '../ui/JobStatus';
import { takeChoice } from '../ui/menus';
import { save } from '../ui/save';
import { Sentence } from '../ui/Sentence';
import type { Call } from '../worker/connection';
import { Refusal } from '../worker/errors';
import { Graph } from './Graph';
import { openCopy } from './Play';
import { canBePool, PRODUCT_FORMATS, PRODUCTS } from './products';

const lane = createLane();

interface ViewProps {
  brief: Brief;
  product: Product;
}

function Save({ brief, product }: ViewProps): JSX.Element {
  const { formats } = PRODUCTS[product];
  const saveAs = (format: ProductFormat | undefined): void => {
    if (!format) return;
    const name = `${baseName()}-${product}.${PRODUCT_FORMATS[format].extension}`;
    save(name, lane.call('serviceFile', brief, product, format));
  };
  return (
    <select
      class="service-save"
      aria-label="Save as"
      onChange={({ currentTarget }) => saveAs(takeChoice(currentTarget, formats))}
    >
      <option value="" hidden selected>
        Save as…
      </option>
      {formats.map((format) => (
        <option value={format}>{PRODUCT_FORMATS[format].label}</option>
      ))}
    </select>
  );
}

/** A pool as BPMN, or a graph. */
type Built = { pool: string; svg?: never } | { pool?: never; svg: string; falseNodes: FalseNode[]; whyNoPool?: string };

async function buildGraph(call: Call, { brief, product }: ViewProps): Promise<Built & { svg: string }> {
  const falseNodes = product === 'false-nodes' ? await call('falseNodes', brief) : [];
  return { svg: await call('serviceFile', brief, product, 'svg'), falseNodes };
}

/** Not every partner can be drawn as a pool. Its graph then stands in. */
async function buildPool(call: Call, view: ViewProps): Promise<Built> {
  try {
    return { pool: await call('serviceFile', view.brief, view.product, 'bpmn') };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...(await buildGraph(call, view)), whyNoPool: explain(error) };
  }
}

function View({ brief, product }: ViewProps): JSX.Element {
  const [wantsPool, setWantsPool] = useState(canBePool(product) && model.value?.kind === 'bpmn');
  const build = wantsPool ? buildPool : buildGraph;
  const job = useJob<Built>(lane, (call) => build(call, { brief, product }), [brief, product, wantsPool]);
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
      {canBePool(product) && (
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
      <Sentence text={shown.whyNoPool ? `There is no pool to show. ${shown.whyNoPool}` : PRODUCTS[product].key} />
    </Graph>
  );
}

export function showView(brief: Brief, product: Product): void {
  aside.value = { name: product, title: PRODUCTS[product].title, content: <View brief={brief} product={product} /> };
}

export function ViewButton(props: ViewProps & { isPrimary?: boolean; children?: ComponentChildren }): JSX.Element {
  const { brief, product, isPrimary, children } = props;
  const { title, purpose } = PRODUCTS[product];
  const isOpen = aside.value?.title === title;
  useReopening(product, () => showView(brief, product));
  return (
    <button
      type="button"
      class={isPrimary && !isOpen ? 'primary' : ''}
      aria-pressed={isOpen}
      title={purpose}
      onClick={() => (isOpen ? closeAside() : showView(brief, product))}
    >
      {children ?? title}
    </button>
  );
}

export function closeOwnView(): void {
  if (Object.values(PRODUCTS).some(({ title }) => title === aside.peek()?.title)) closeAside();
}
