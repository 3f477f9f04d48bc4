import type { JSX } from 'preact';

/** Code in backticks, or a name in double quotes. */
const SET_OFF = /(`[^`]*`|"[^"]*")/;

function setOff(part: string): JSX.Element {
  return part.startsWith('`') ? <code>{part.slice(1, -1)}</code> : <em class="name">{part.slice(1, -1)}</em>;
}

/** A sentence of the core. */
export function Sentence({ text }: { text: string }): JSX.Element {
  const parts = text.split(SET_OFF);
  return <>{parts.map((part, index) => (index % 2 ? setOff(part) : part))}</>;
}

/** The same as a quiet paragraph. */
export function Hint({ text }: { text: string }): JSX.Element {
  return (
    <p class="hint">
      <Sentence text={text} />
    </p>
  );
}
