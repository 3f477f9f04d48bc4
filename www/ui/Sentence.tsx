import type { JSX } from 'preact';

/** A sentence of the core. The names, which it puts in double quotes, are set off. */
export function Sentence({ text }: { text: string }): JSX.Element {
  const parts = text.split(/"([^"]*)"/);
  return <>{parts.map((part, index) => (index % 2 ? <em class="name">{part}</em> : part))}</>;
}

/** The same as a quiet paragraph. */
export function Hint({ text }: { text: string }): JSX.Element {
  return (
    <p class="hint">
      <Sentence text={text} />
    </p>
  );
}
