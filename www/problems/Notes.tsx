/** The findings that are only worth knowing, folded away. */
import type { JSX } from 'preact';
import { zoomTo } from '../diagram/main';
import { Sentence } from '../ui/Sentence';
import type { Item } from './findings';

export function Notes({ notes }: { notes: readonly Item[] }): JSX.Element | null {
  if (!notes.length) return null;
  return (
    <details>
      <summary>Notes ({notes.length})</summary>
      <ul class="list">
        {notes.map(({ kind, finding }) => (
          <li data-kind={kind} data-severity="note">
            <Sentence text={finding.message} />{' '}
            <button type="button" class="small quiet" onClick={() => zoomTo(finding.elements)}>
              Show where
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}
