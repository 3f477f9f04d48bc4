/** The editor: it completes names, and underlines an error in place. */

import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Position, quotedName } from '../../pkg/faultline';
import { dataOverview } from '../data/store';
import { model } from '../store/model';
import { Icon } from '../ui/Icon';
import { type Completion, completions, namesFor } from './completion';
import { editDraft } from './draft';
import './editor.css';
import { pickName } from './Names';
import { splitAt } from './position';

const EXAMPLES = [
  ['Sentence', '"A" happens only after "B"'],
  ['LTL', '[] ("A" -> <> "B")'],
  ['Data', '[] ("A" -> |amount < 1000|)'],
  ['MCL', '[ true* . "A" . true* . "B" ] false'],
  ['Chart', 'chart regular "A" required "B"'],
];

const usableNames = (): Map<string, string> =>
  namesFor(dataOverview.peek()?.variables ?? [], model.peek()?.elements.values() ?? []);

export function TextForm({ text, mistake }: { text: string; mistake: Position | undefined }): JSX.Element {
  const area = useRef<HTMLTextAreaElement>(null);
  const [offers, setOffers] = useState<Completion[]>([]);
  const [active, setActive] = useState(0);
  const [caret, setCaret] = useState<{ at: number }>();
  const [before, wrong, after] = mistake ? splitAt(text, mistake) : [text];

  useLayoutEffect(() => {
    if (!caret) return;
    area.current?.focus();
    area.current?.setSelectionRange(caret.at, caret.at);
  }, [caret]);

  const accept = (completion: Pick<Completion, 'text' | 'caret'>): void => {
    editDraft({ text: completion.text });
    setCaret({ at: completion.caret });
    setOffers([]);
  };

  const insertPicked = async (): Promise<void> => {
    const name = await pickName('Pick an element to insert');
    if (name === undefined || !area.current) return;
    const { value, selectionStart, selectionEnd } = area.current;
    const head = value.slice(0, selectionStart) + quotedName(name);
    accept({ text: head + value.slice(selectionEnd), caret: head.length });
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const offer = offers[active];
    if (!offer) return;
    const move = { ArrowDown: 1, ArrowUp: offers.length - 1 }[event.key];
    const movesCaret = /^(ArrowLeft|ArrowRight|Home|End)$/.test(event.key);
    if (movesCaret) return setOffers([]);
    if (move !== undefined) setActive((active + move) % offers.length);
    else if (event.key === 'Enter' || event.key === 'Tab') accept(offer);
    else if (event.key === 'Escape') setOffers([]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <div class="stack">
      <div class="editor mono">
        <div aria-hidden="true">
          {before}
          {mistake && <mark>{wrong}</mark>}
          {after}
          {'\n'}
        </div>
        <textarea
          ref={area}
          aria-label="Rule"
          aria-invalid={!!mistake}
          aria-autocomplete="list"
          aria-controls="completions"
          aria-activedescendant={offers.length ? `completion-${active}` : undefined}
          placeholder={'A sentence, LTL, GPSL, MCL or a chart.\nType " to list the names.'}
          spellcheck={false}
          autocapitalize="off"
          value={text}
          onKeyDown={onKeyDown}
          onBlur={() => setOffers([])}
          onClick={() => setOffers([])}
          onInput={({ currentTarget: { value, selectionStart } }) => {
            editDraft({ text: value });
            setOffers(completions(value, selectionStart, usableNames()));
            setActive(0);
          }}
        />
        <ul
          id="completions"
          class="floating"
          role="listbox"
          aria-label="Names"
          hidden={!offers.length}
          onMouseDown={(event) => event.preventDefault()}
        >
          {offers.map((offer, index) => (
            <li
              id={`completion-${index}`}
              class="row"
              role="option"
              aria-selected={index === active}
              onClick={() => accept(offer)}
            >
              <span class="grow clip">{offer.label}</span>
              <span class="hint">{offer.kind}</span>
            </li>
          ))}
        </ul>
      </div>
      <div class="row editor-tools">
        <details class="grow">
          <summary>Examples</summary>
          <dl>
            {EXAMPLES.map(([language, example]) => (
              <>
                <dt class="hint">{language}</dt>
                <dd class="mono">{example}</dd>
              </>
            ))}
          </dl>
        </details>
        <button type="button" class="small quiet" onClick={() => void insertPicked()}>
          <Icon name="pointer" /> Insert a name
        </button>
      </div>
    </div>
  );
}
