import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Span } from '../../pkg/faultline';
import { panel } from '../store/view';

/** A longer text is shown in parts of this many lines. */
const PART = 2000;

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
    const [frame, first] = [box.current, box.current?.querySelector<HTMLElement>(`[data-line="${focus?.first}"]`)];
    const offset = frame && first ? first.offsetTop - frame.scrollTop : 0;
    if (frame && (offset < 0 || offset > frame.clientHeight * 0.8)) frame.scrollTop += offset - frame.clientHeight / 4;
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
        const covers = ({ first, last }: Span): boolean => first <= number && number <= last;
        const classes = Object.entries(marks).flatMap(([name, spans]) => (spans.some(covers) ? name : []));
        return (
          <div data-line={number} class={classes.join(' ')} onClick={() => onPick?.(number)}>
            {line}
          </div>
        );
      })}
      {turn(start + PART, 'Later lines')}
    </div>
  );
}
