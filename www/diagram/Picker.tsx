import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { clamp } from '../base/numbers';
import { model } from '../store/model';
import { nameOf } from '../store/names';
import { IconButton } from '../ui/Icon';
import type { Diagram } from './diagram';
import { useMark } from './marks';
import type { PickRequest } from './pick';
import { searchElements } from './search';

const MOST_MATCHES = 8;

/** The banner of a pick. The element is clicked on the diagram, or found here by name. */
export function Picker({ diagram, pick }: { diagram: Diagram; pick: PickRequest }): JSX.Element {
  const [query, setQuery] = useState<string>();
  const [active, setActive] = useState(0);
  const input = useRef<HTMLInputElement>(null);
  const candidates = useMemo(() => [...(model.peek()?.elements.values() ?? [])].filter(pick.accepts), [pick]);
  const candidateIds = candidates.map(({ id }) => id);
  useMark(diagram, candidateIds, 'pickable');

  useLayoutEffect(() => {
    const opener = document.activeElement;
    setQuery(undefined);
    // On a tablet, the focus would cover the diagram with a keyboard.
    if (!matchMedia('(pointer: coarse)').matches) input.current?.focus();
    const stop = diagram.on('click', (id) => {
      const element = candidates.find((candidate) => candidate.id === id);
      // Later, so that the other listeners still see this click as part of a pick.
      if (element) queueMicrotask(() => pick.answer(element));
    });
    return () => {
      stop();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, [pick]);

  const matches = query === undefined ? [] : searchElements(candidates, query, nameOf).slice(0, MOST_MATCHES);

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move && query === undefined) setQuery('');
    else if (move) setActive(clamp(active + move, 0, matches.length - 1));
    else if (event.key === 'Enter' && matches[active]) pick.answer(matches[active]);
    else if (event.key === 'Escape') pick.answer();
    else return;
    event.preventDefault();
  };

  return (
    <div class="picker floating">
      <div class="row">
        <strong>{pick.prompt}</strong>
        <input
          ref={input}
          class="grow"
          role="combobox"
          aria-label={pick.prompt}
          aria-expanded={matches.length > 0}
          aria-controls="matches"
          aria-activedescendant={`match-${active}`}
          placeholder="Click it, or type its name"
          value={query ?? ''}
          onKeyDown={onKeyDown}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setActive(0);
          }}
        />
        <IconButton icon="cross" label="Cancel" shortcut="Esc" onClick={() => pick.answer()} />
      </div>
      <ul id="matches" role="listbox" aria-label="Matches" hidden={!matches.length}>
        {matches.map((element, index) => (
          <li
            id={`match-${index}`}
            class="row"
            role="option"
            aria-selected={index === active}
            onClick={() => pick.answer(element)}
          >
            <span class="grow clip">
              {element.kind === 'flow' ? element.phrase.replace(/^the flow /, '') : nameOf(element.id)}
            </span>
            <span class="hint">{element.kind.replace('-', ' ')}</span>
          </li>
        ))}
      </ul>
      {query?.trim() && !matches.length && <p class="hint">Nothing here has that name.</p>}
    </div>
  );
}
