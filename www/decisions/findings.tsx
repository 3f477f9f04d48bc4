/** The findings of decisions, as cards. */

import type { JSX } from 'preact';
import type { DecisionCard, Finding, Severity } from '../../pkg/faultline';
import { Sentence } from '../ui/Sentence';
import { focusedCard, showCard } from './state';

export const TONES: Record<Severity, string> = { error: 'bad', warning: 'warn', note: 'plain' };

const BADGES: Partial<Record<Severity, string>> = { warning: 'Warning', note: 'Note' };

export const placeOf = ({ file, line }: Finding): string => `${file}, line ${line}`;

function Card({ card }: { card: DecisionCard }): JSX.Element {
  const { kind, severity, title, message } = card.finding;
  return (
    <li
      class={`card stack decision-finding ${TONES[severity]}`}
      data-kind={kind}
      data-severity={severity}
      aria-current={card === focusedCard.value}
    >
      <div class="row">
        <h3 class="grow">{title}</h3>
        {BADGES[severity] && <span class="badge">{BADGES[severity]}</span>}
      </div>
      <p>
        <Sentence text={message} /> <span class="muted">({placeOf(card.finding)})</span>
      </p>
      <div>
        <button type="button" class="small" onClick={() => showCard(card)}>
          {card.example.length ? 'Try these values' : 'Show where'}
        </button>
      </div>
    </li>
  );
}

export function Cards({ cards }: { cards: readonly DecisionCard[] }): JSX.Element | null {
  if (!cards.length) return null;
  return (
    <ul class="list">
      {cards.map((card) => (
        <Card card={card} />
      ))}
    </ul>
  );
}
