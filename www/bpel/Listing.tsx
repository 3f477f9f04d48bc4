import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Span } from '../../pkg/faultline';
import { panel } from '../panels/state';
import { covers } from './spans';

/** A longer text is shown in parts of this many lines. */
const PART = 2000;

/** A line below this share of the window counts as out of view, and is scrolled to the second share. */
const LOWEST_IN_VIEW = 0.8;
const SCROLLED_TO = 0.25;

function scrollToLine(frame: HTMLElement, line: number): void {
  const element = frame.querySelector<HTMLElement>(`[data-line="${line}"]`);
  if (!element) return;
  const offset = element.offsetTop - frame.scrollTop;
  const isInView = offset >= 0 && offset <= frame.clientHeight * LOWEST_IN_VIEW;
  if (!isInView) frame.scrollTop += offset - frame.clientHeight * SCROLLED_TO;
}

interface ListingProps {
  label: string;
  text: string;
  /** The spans that have each CSS class. */
  marks?: Record<string, readonly Span[]>;
  /** The span to keep in view. */
  focus?: Span | undefined;
  onPick?: ((line: number) => void) | undefined;
}

/** Numbered lines, some of them marked. */
export function Listing({ label, text, marks = {}, focus, onPick }: ListingProps): JSX.Element {
  const lines = useMemo(() => text.trimEnd().split(/\r\n?|\n/), [text]);
  const [start, setStart] = useState(0);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => focus && setStart(Math.floor((focus.first - 1) / PART) * PART), [focus]);
  useLayoutEffect(() => {
    if (box.current && focus) scrollToLine(box.current, focus.first);
  }, [focus, start, panel.value]);

  const turn = (to: number, name: string): JSX.Element | false =>
    to >= 0 &&
    to < lines.length && (
      <button type="button" class="small" onClick={() => setStart(to)}>
        {name}
      </button>
    );
  return (
    <div ref={box} class={`listing mono ${onPick ? 'pickable' : ''}`} role="region" aria-label={label} tabIndex={0}>
      {turn(start - PART, 'Earlier lines')}
      {lines.slice(start, start + PART).map((line, index) => {
        const number = start + index + 1;
        const names = Object.keys(marks).filter((name) => marks[name]?.some((span) => covers(span, number)));
        return (
          <div data-line={number} class={names.join(' ')} onClick={() => onPick?.(number)}>
            {line}
          </div>
        );
      })}
      {turn(start + PART, 'Later lines')}
    </div>
  );
}
