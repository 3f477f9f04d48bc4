/** A run of the peers as a sequence chart. A message goes into a mailbox, and its owner takes it from there. */

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { PeerChart, PeerChartRow } from '../../pkg/faultline';
import { shortened } from '../base/text';
import { columnToFit, lifelineX } from '../chart/layout';
import { SequenceChart } from '../chart/SequenceChart';
import { Arrow, type Columns, haloOn, ON_SCREEN, TO_BASELINE } from '../chart/shapes';
import { classes } from '../ui/classes';
import { Sentence } from '../ui/Sentence';
import { useWidth } from '../ui/useWidth';
import { scaleToFit } from '../ui/zoom';

/** A sending needs room for its name above the arrow. */
const ROW_HEIGHT = { sent: 34, taken: 22 };
/** A mailbox stands `gap` to the left of its lifeline. */
const MAILBOX = { width: 104, height: 18, gap: 16 };
/** How many characters each kind of text may have. */
const LETTERS = { mailbox: 17, sent: 28, taken: 22 };
const ARROW_HEAD = 7;
/** Between a lifeline and the name beside it. */
const TEXT_GAP = 6;

interface PlacedRow {
  readonly row: PeerChartRow;
  readonly y: number;
  /** How many messages are sent up to and in this row. */
  readonly number: number;
}

function placeRows(rows: readonly PeerChartRow[]): PlacedRow[] {
  let y = 0;
  let number = 0;
  return rows.map((row) => {
    y += row.sends ? ROW_HEIGHT.sent : ROW_HEIGHT.taken;
    if (row.sends) number++;
    return { row, y, number };
  });
}

function StraightArrow({ from, to, y }: { from: number; to: number; y: number }): JSX.Element {
  const line = from === to ? `M${from} ${y - 6}h18v6h-12` : `M${from} ${y}H${to}`;
  return <Arrow line={line} tip={{ x: to, y }} back={from < to ? -ARROW_HEAD : ARROW_HEAD} color="var(--ink)" />;
}

function Mailbox({ messages, left, y }: { messages: readonly string[]; left: number; y: number }): JSX.Element {
  const { width, height } = MAILBOX;
  return (
    <g class={messages.length ? 'mailbox' : 'mailbox empty'}>
      <rect x={left} y={y - height / 2} width={width} height={height} rx={4} />
      <text x={left + width / 2} y={y + TO_BASELINE} text-anchor="middle">
        {shortened(messages.join(', '), LETTERS.mailbox) || 'empty'}
      </text>
    </g>
  );
}

/** Without mailboxes, one row both sends and takes its message. */
function tooltipOf(
  { message, sender, receiver, sends, takes, mailbox }: PeerChartRow,
  peers: readonly string[],
): string {
  const deed = sends
    ? `${peers[sender]} sends ${message} to ${peers[receiver]}`
    : `${peers[receiver]} takes ${message}`;
  return sends && takes ? deed : `${deed}. Its mailbox then holds: ${mailbox.join(', ') || 'nothing'}`;
}

function Row({ row, y, number, lifelines, column }: PlacedRow & Columns): JSX.Element {
  const { message, sends, takes } = row;
  const sender = lifelineX(row.sender, column);
  const receiver = lifelineX(row.receiver, column);
  const boxRight = receiver - MAILBOX.gap;
  const boxLeft = boxRight - MAILBOX.width;
  const isLeftward = receiver < sender;
  const nearSideOfBox = isLeftward ? boxRight : boxLeft;
  return (
    <g class={classes({ sent: sends, taken: !sends, forbidden: sends && !row.allowed })} data-element={row.task}>
      <title>{tooltipOf(row, lifelines)}</title>
      <StraightArrow from={sends ? sender : boxRight} to={takes ? receiver : nearSideOfBox} y={y} />
      {!(sends && takes) && <Mailbox messages={row.mailbox} left={boxLeft} y={y} />}
      {sends ? (
        <text
          x={sender + (isLeftward ? -TEXT_GAP : TEXT_GAP)}
          y={y - (takes ? TEXT_GAP : MAILBOX.height / 2 + 2)}
          text-anchor={isLeftward ? 'end' : 'start'}
          {...haloOn(ON_SCREEN)}
        >
          {`${number}. ${shortened(message, LETTERS.sent)}`}
        </text>
      ) : (
        <text x={receiver + TEXT_GAP} y={y + TO_BASELINE} {...haloOn(ON_SCREEN)}>
          {`takes ${shortened(message, LETTERS.taken)}`}
        </text>
      )}
    </g>
  );
}

export function MailChart({ chart: { peers, rows }, message }: { chart: PeerChart; message: string }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const room = useWidth(scroller);
  const column = columnToFit(room - MAILBOX.width / 2, peers.length, MAILBOX.width + 2 * MAILBOX.gap);
  // The first mailbox reaches out of its column.
  const margin = MAILBOX.width + 1.5 * MAILBOX.gap - column / 2;
  const scale = scaleToFit(room, peers.length * column + margin);
  const placed = placeRows(rows);
  // The fault is at the end.
  useLayoutEffect(() => {
    const left = (lifelineX(rows.at(-1)?.sender ?? 0, column) + margin) * scale - room / 2;
    scroller.current?.scrollTo(left, scroller.current.scrollHeight);
  }, [rows, scale]);
  return (
    <div class="below mail-chart">
      <p class="view-bar">
        <Sentence text={message} />
      </p>
      <SequenceChart
        scroller={scroller}
        lifelines={peers}
        column={column}
        scale={scale}
        margin={margin}
        height={(placed.at(-1)?.y ?? 0) + ROW_HEIGHT.taken}
      >
        {placed.map((place) => (
          <Row {...place} lifelines={peers} column={column} />
        ))}
      </SequenceChart>
    </div>
  );
}
