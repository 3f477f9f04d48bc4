/** Colors on a diagram, each with its sign. */

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Diagram } from '../diagram/diagram';
import { useMarks } from '../diagram/marks';
import { PinAt, PinLayer } from '../diagram/Pins';
import { type Colors, meanings, shadesOf, SIGNS } from './meanings';
import { signsOf } from './signs';

interface PaintingProps {
  diagram: Diagram;
  colors: Colors;
  onAsk: (id: string) => void;
}

export function Painting({ diagram, colors, onAsk }: PaintingProps): JSX.Element {
  const marks = useMemo(() => new Map([...shadesOf(colors)].map(([id, mark]) => [id, `colored-${mark}`])), [colors]);
  useMarks(diagram, marks);
  const signs = useMemo(
    () => signsOf(colors, diagram.shown.value.values(), (id) => diagram.locate(id)),
    [colors, diagram.shown.value],
  );
  const words = meanings(colors.basis);
  return (
    <>
      <div class="mutes" />
      <PinLayer diagram={diagram}>
        {signs.map(({ id, mark, point }) => (
          <PinAt point={point}>
            <button
              type="button"
              tabIndex={-1}
              class={`sign sign-${mark}`}
              data-sign={mark}
              data-at={id}
              title={words[mark]}
              onClick={() => onAsk(id)}
            >
              {SIGNS[mark]}
            </button>
          </PinAt>
        ))}
      </PinLayer>
    </>
  );
}
