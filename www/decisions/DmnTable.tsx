/**
 * A decision table, drawn by dmn-js, with its rows marked. dmn-js reads only DMN 1.3, so it never gets the user's file,
 * but a table that is built from what the core has read.
 */

import Viewer from 'dmn-js-decision-table/lib/Viewer';
import 'dmn-js/dist/assets/dmn-js-decision-table.css';
import 'dmn-js/dist/assets/dmn-js-shared.css';
import { DmnModdle } from 'dmn-moddle';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ColumnView, DecisionCard, TableHits, TableView } from '../../pkg/faultline';
import { complain } from '../store/alerts';
import { TONES } from './findings';
import { focusedCard } from './state';

function asDecision(name: string, table: TableView): object {
  const moddle = new DmnModdle();
  let count = 0;
  const create = (type: string, fields: object): object =>
    moddle.create(`dmn:${type}`, { id: `e${count++}`, ...fields });
  // The corner for the type shows what a labelled column reads or sets.
  const corner = ({ label, text }: ColumnView): string => (label === text ? '' : text);
  const decisionLogic = create('DecisionTable', {
    hitPolicy: table.hitPolicy ?? 'UNIQUE',
    aggregation: table.aggregation,
    input: table.inputs.map((column) =>
      create('InputClause', {
        label: column.label,
        inputExpression: create('LiteralExpression', { text: column.text, typeRef: corner(column) }),
      }),
    ),
    output: table.outputs.map((column) =>
      create('OutputClause', { label: column.label, name: column.text, typeRef: column.label && corner(column) }),
    ),
    rule: table.rules.map(({ tests, results, description }) =>
      create('DecisionRule', {
        description,
        inputEntry: tests.map((text) => create('UnaryTests', { text: text || '-' })),
        outputEntry: results.map((text) => create('LiteralExpression', { text })),
      }),
    ),
  });
  const decision = create('Decision', { name, decisionLogic });
  Object.assign(decisionLogic, { $parent: decision });
  return decision;
}

const HIT_TITLES = { hit: 'It hits', matching: 'It matches', possible: 'It can still hit' };

/** Of the sets that hold a row, the last one counts. */
function hitsByRow(hits: TableHits | undefined): Map<number, keyof typeof HIT_TITLES> {
  const states = ['matching', 'possible', 'hit'] as const;
  return new Map(states.flatMap((state) => hits?.[state].map((row) => [row, state] as const) ?? []));
}

interface Marks {
  cards: readonly DecisionCard[];
  hits: TableHits | undefined;
}

function mark(rows: readonly HTMLTableRowElement[], { cards, hits }: Marks, focused: DecisionCard | undefined): void {
  const states = hitsByRow(hits);
  // The gravest comes first.
  const faults = new Map(cards.toReversed().flatMap((card) => card.rules.map((row) => [row, card] as const)));
  const focusedRows = new Set(focused?.rules);
  for (const [index, row] of rows.entries()) {
    const [state, fault] = [states.get(index), faults.get(index)?.finding];
    const names = [state, fault && `faulty ${TONES[fault.severity]}`, focusedRows.has(index) && 'focused'];
    row.className = names.filter(Boolean).join(' ');
    row.title = [state && HIT_TITLES[state], fault?.message].filter(Boolean).join('. ');
  }
  for (const { rules, column } of cards) {
    // The first cell has the rule's number.
    if (column !== undefined) rows[rules[0] ?? -1]?.cells[column + 1]?.classList.add('faulty-entry');
  }
}

export function DmnTable({ name, table, cards, hits }: Marks & { name: string; table: TableView }): JSX.Element {
  const container = useRef<HTMLDivElement>(null);
  const rows = (): HTMLTableRowElement[] => [
    ...(container.current?.querySelectorAll<HTMLTableRowElement>('tbody tr') ?? []),
  ];
  const focused = cards.find((card) => card === focusedCard.value);

  useLayoutEffect(() => {
    if (!container.current) return;
    const viewer = new Viewer();
    viewer.open(asDecision(name, table)).catch((error) => complain(error, 'The table could not be drawn.'));
    viewer.attachTo(container.current);
    // So that keys can scroll it.
    container.current.querySelector('.tjs-table-container')?.setAttribute('tabindex', '0');
    return () => viewer.destroy();
  }, [table]);

  useLayoutEffect(() => mark(rows(), { cards, hits }, focused));

  const firstMarked = focused?.rules[0] ?? hits?.hit[0] ?? hits?.possible[0] ?? hits?.matching[0];
  useLayoutEffect(() => void rows()[firstMarked ?? -1]?.scrollIntoView({ block: 'nearest' }), [firstMarked, focused]);

  return (
    <div
      ref={container}
      class="dmn-table"
      data-has-policy={!!table.hitPolicy}
      data-has-annotations={table.rules.some(({ description }) => description)}
    />
  );
}
