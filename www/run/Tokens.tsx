import type { Element } from 'bpmn-js/lib/model/Types';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Holding } from '../../pkg/faultline';
import { count } from '../base/text';
import type { Diagram } from '../diagram/diagram';
import { anchorLength, anchorOf, type Corner, pointAlong, routeOf } from '../diagram/geometry';
import { Pin } from '../diagram/Pins';
import { model } from '../store/model';
import { nameOf } from '../store/names';
import { Icon } from '../ui/Icon';
import { stepDuration } from './play';
import type { Run } from './state';

const LONGEST_TRAVEL_MS = 450;
/** When the run plays fast, a token travels for this share of a step. */
const TRAVEL_SHARE = 0.9;
const FRAMES = 12;

function cornerOf({ isMessage }: Holding): Corner {
  if (model.peek()?.kind === 'net') return 'middle';
  return isMessage ? 'top' : 'top-right';
}

interface TokenProps {
  element: Element;
  holding: Holding;
  /** Changes when a token has just been put here. */
  arrival: object | undefined;
}

function Token({ element, holding, arrival }: TokenProps): JSX.Element {
  const token = useRef<HTMLSpanElement>(null);
  const corner = cornerOf(holding);

  useLayoutEffect(() => {
    const route = routeOf(element);
    if (!arrival || !route || matchMedia('(prefers-reduced-motion: reduce)').matches) return;
    const rest = anchorOf(element, corner);
    const length = anchorLength(element, route, corner);
    const frames = Array.from({ length: FRAMES + 1 }, (_, frame) => {
      const { x, y } = pointAlong(route, (length * frame) / FRAMES);
      return { translate: `calc(${x - rest.x}px - 50%) calc(${y - rest.y}px - 50%)` };
    });
    const duration = Math.min(LONGEST_TRAVEL_MS, TRAVEL_SHARE * stepDuration.peek());
    const animation = token.current?.parentElement?.animate(frames, { duration, easing: 'ease-out' });
    return () => animation?.cancel();
  }, [arrival]);

  const label = `${count(holding.count, holding.isMessage ? 'message' : 'token')}: ${nameOf(element.id)}`;
  return (
    <Pin element={element} corner={corner}>
      <span
        ref={token}
        class={holding.isMessage ? 'token message' : 'token'}
        role="img"
        aria-label={label}
        data-on={element.id}
      >
        {holding.isMessage && <Icon name="message" />}
        {holding.count > 1 && holding.count}
      </span>
    </Pin>
  );
}

/** Tokens and messages in transit. Those inside a collapsed subprocess or a call are counted on its shape. */
export function Tokens({ diagram, run }: { diagram: Diagram; run: Run }): JSX.Element {
  const shown = new Map<Element, Holding>();
  for (const holding of run.view.holdings) {
    const element = diagram.locate(holding.element);
    if (element && element.id !== holding.element) {
      shown.set(element, { ...holding, count: holding.count + (shown.get(element)?.count ?? 0) });
    }
  }
  // A scope's own token only says that it runs, which the tokens inside it say better.
  for (const holding of run.view.holdings) {
    const element = diagram.shown.value.get(holding.element);
    if (element && !shown.has(element)) shown.set(element, holding);
  }
  const last = run.isFresh ? run.line.moments[run.position] : undefined;
  return (
    <>
      {Array.from(shown, ([element, holding]) => (
        <Token
          key={element.id}
          element={element}
          holding={holding}
          arrival={last?.step?.flows.includes(element.id) ? last : undefined}
        />
      ))}
    </>
  );
}
