/** What can be made from a service, and the formats in which each is saved. */

import type { Product, ProductFormat } from '../../pkg/faultline';

interface ProductView {
  readonly title: string;
  readonly purpose: string;
  /** How to read its picture. */
  readonly key: string;
  readonly formats: readonly ProductFormat[];
}

const GRAPH_KEY =
  'The partner sends (!) or receives (?) along the arrows. Where it waits, it must offer what the node says.';
const PARTNER_KEY = 'It sends (!) or receives (?) along the arrows, and may stop in a final state.';

const GRAPH_FORMATS: ProductFormat[] = ['fiona', 'wendy', 'svg'];
const NET_FORMATS: ProductFormat[] = ['owfn', 'pnml', 'sa', 'svg'];

export const PRODUCTS: Record<Product, ProductView> = {
  guideline: {
    title: 'Operating guideline',
    purpose: 'All that a partner may do, and what it must be ready for',
    key: GRAPH_KEY,
    formats: GRAPH_FORMATS,
  },
  'false-nodes': {
    title: 'False nodes',
    purpose: 'The points of a conversation that no partner may come to, and why',
    key: 'No partner may enter a red node. Click one to see why it fell.',
    formats: GRAPH_FORMATS,
  },
  'interaction-graph': {
    title: 'Interaction graph',
    purpose: 'The guideline without messages that are sent before they are needed',
    key: `Only what the service waits for. ${GRAPH_KEY}`,
    formats: GRAPH_FORMATS,
  },
  'public-view': {
    title: 'Public view',
    purpose: 'A stand-in to hand to partners, which hides the inner steps',
    key: `A service with the same partners, and no secrets. ${PARTNER_KEY}`,
    formats: NET_FORMATS,
  },
  'small-partner': {
    title: 'Small partner',
    purpose: 'A partner that works, with no needless step',
    key: `It does only what it must. ${PARTNER_KEY}`,
    formats: ['bpmn', ...NET_FORMATS],
  },
  'most-permissive-partner': {
    title: 'Most permissive partner',
    purpose: 'A partner that can do all that is safe',
    key: `It can do all that is safe. ${PARTNER_KEY}`,
    formats: ['bpmn', ...NET_FORMATS],
  },
};

export const PRODUCT_FORMATS: Record<ProductFormat, { label: string; extension: string }> = {
  fiona: { label: 'Fiona (.og)', extension: 'og' },
  wendy: { label: 'Wendy (.og)', extension: 'wendy.og' },
  bpmn: { label: 'BPMN', extension: 'bpmn' },
  owfn: { label: 'Open net (.owfn)', extension: 'owfn' },
  pnml: { label: 'PNML', extension: 'pnml' },
  sa: { label: 'Service automaton (.sa)', extension: 'sa' },
  svg: { label: 'Picture (.svg)', extension: 'svg' },
};

export const canBePool = (product: Product): boolean => PRODUCTS[product].formats.includes('bpmn');
