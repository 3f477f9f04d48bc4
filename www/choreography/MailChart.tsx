/** A run of the peers as a sequence chart. A message goes into a mailbox, and its owner takes it from there. */

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ExchangeRow, Exchange } from '../../pkg/faultline';
import '../chart/chart.css';
import { columnToFit, Heads, ON_SCREEN, SIZE, x } from '../chart/Drawing';
import { reveal } from '../diagram/diagram';
import { hovered } from '../run/RunLayer';
import { Sentence } from '../ui/Sentence';
import { scaleToFit, useWidth } from '../ui/useWidth';

/** A sending needs room for its name above the arrow. */
const ROW = { sent: 34, taken: 22 };
/** A mailbox stands left of its lifeline. */
const BOX = { width: 104, height: 18, gap: 16, letters: 17 };

const shortened = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

function Arrow({ from, to, y }: { from: number; to: number; y: number }): JSX.Element {
  const line = from === to ? `M${from} ${y - 6}h18v6h-12` : `M${from} ${y}H${to}`;
  return (
    <>
      <path class="line" d={line} />
      <path d={`M${to} ${y}l${from < to ? -7 : 7} -4v8z`} />
    </>
  );
}

interface RowProps {
  row: ExchangeRow;
  y: number;
  number: number;
  peers: string[];
  column: number;
}

function Row({ row, y, number, peers, column }: RowProps): JSX.Element {
  const { message, sender, receiver, sends, takes, mailbox } = row;
  const [from, to] = [x({ column }, sender), x({ column }, receiver)];
  const [left, right] = [to - BOX.gap - BOX.width, to - BOX.gap];
  const deed = sends
    ? `${peers[sender]} sends ${message} to ${peers[receiver]}`
    : `${peers[receiver]} takes ${message}`;
  const isLeftward = to < from;
  return (
    <g
      class={sends ? (row.allowed ? 'sent' : 'sent forbidden') : 'taken'}
      data-element={row.task}
      onClick={() => reveal([row.task])}
      onPointerEnter={() => (hovered.value = row.task)}
      onPointerLeave={() => (hovered.value = undefined)}
    >
      <title>{sends && takes ? deed : `${deed}. Its mailbox then holds: ${mailbox.join(', ') || 'nothing'}`}</title>
      <Arrow from={sends ? from : right} to={takes ? to : isLeftward ? right : left} y={y} />
      {!(sends && takes) && (
        <g class={mailbox.length ? 'mailbox' : 'mailbox empty'}>
          <rect x={left} y={y - BOX.height / 2} width={BOX.width} height={BOX.height} rx={4} />
          <text x={left + BOX.width / 2} y={y + 4} text-anchor="middle">
            {shortened(mailbox.join(', '), BOX.letters) || 'empty'}
          </text>
        </g>
      )}
      <text
        x={sends ? from + (isLeftward ? -6 : 6) : to + 6}
        y={sends ? y - (takes ? 6 : 11) : y + 4}
        text-anchor={sends && isLeftward ? 'end' : 'start'}
      >
        {sends ? `${number}. ${shortened(message, 28)}` : `takes ${shortened(message, 22)}`}
      </text>
    </g>
  );
}

export function MailChart({ chart: { peers, rows }, message }: { chart: Exchange; message: string }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const room = useWidth(scroller);
  const column = columnToFit(room - BOX.width / 2, peers.length, BOX.width + 2 * BOX.gap);
  let [number, bottom] = [0, 0];
  const placed = rows.map((row) => ({
    row,
    number: (number += Number(row.sends)),
    y: (bottom += row.sends ? ROW.sent : ROW.taken),
  }));
  // The first mailbox reaches out of its column.
  const margin = BOX.width + 1.5 * BOX.gap - column / 2;
  const [width, height] = [peers.length * column + margin, bottom + ROW.taken];
  const scale = scaleToFit(room, width);
  // The fault is at the end.
  useLayoutEffect(() => {
    const left = (x({ column }, rows.at(-1)?.sender ?? 0) + margin) * scale - room / 2;
    scroller.current?.scrollTo(left, scroller.current.scrollHeight);
  }, [rows, scale]);
  const frame = (tall: number): object => ({
    viewBox: `${-margin} 0 ${width} ${tall}`,
    style: { width: width * scale },
  });
  return (
    <div class="below mail-chart">
      <p class="view-bar">
        <Sentence text={message} />
      </p>
      <div ref={scroller} class="chart" tabIndex={0}>
        <svg class="heads" {...frame(SIZE.head)}>
          <Heads chart={{ lifelines: peers, rows: [], arrows: [], column }} palette={ON_SCREEN} />
        </svg>
        <svg {...frame(height)}>
          {peers.map((_, peer) => (
            <path d={`M${x({ column }, peer)} 0V${height}`} stroke={ON_SCREEN.line} />
          ))}
          {placed.map((place) => (
            <Row {...place} peers={peers} column={column} />
          ))}
        </svg>
      </div>
    </div>
  );
}
