import type { JSX } from 'preact';
import { type Colors, meanings, SIGNS } from './meanings';

/** What the signs that are in use mean. */
export function Key({ colors }: { colors: Colors }): JSX.Element {
  const words = meanings(colors.basis);
  const marks = (['red', 'green', 'mixed', 'faulty'] as const).filter((mark) => colors[mark]?.length);
  return (
    <ul class="color-key">
      {colors.unknown && (
        <li title={colors.unknown}>
          <span class="sign sign-mixed">?</span> Not known, so nothing is colored
        </li>
      )}
      {marks.map((mark) => (
        <li>
          <span class={`sign sign-${mark}`}>{SIGNS[mark]}</span> {words[mark]}
        </li>
      ))}
    </ul>
  );
}
