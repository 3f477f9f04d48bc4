/** The colors on the main diagram, with their legend. */

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Diagram } from '../diagram/diagram';
import { origin } from '../run/state';
import { createLane } from '../store/lane';
import { model } from '../store/model';
import { useJob } from '../store/useJob';
import { aside, currentDocument, useReopening } from '../store/view';
import './colors.css';
import { Legend } from './Legend';
import { Painting } from './Painting';
import { explained, isColored, ruleText, showsFinishing } from './state';
import { openView } from './views';

const lane = createLane();

/** An LTS has no diagram of its own, so its state space opens by itself. */
function useFirstView(): void {
  useReopening('unfolded', () => openView('unfolded'));
  useReopening('lts', () => openView('lts'));
  useEffect(() => {
    if (!aside.peek() && /^\s*des\b/.test(model.peek()?.texts[0] ?? '')) openView('lts');
  }, [currentDocument.value]);
}

export function ColorLayer({ diagram }: { diagram: Diagram }): JSX.Element | null {
  const [rule, isOn] = [ruleText.value, isColored.value];
  const job = useJob(lane, isOn ? (call) => call('colors', rule) : undefined, [rule]);
  useFirstView();
  // The colors are of the model alone.
  if (origin.value?.isExcerpt) return null;
  if (!isOn) {
    return (
      <button type="button" class="color-switch floating" onClick={() => (showsFinishing.value = true)}>
        <span class="swatch" /> Color the choices
      </button>
    );
  }
  return (
    <>
      {job.value && <Painting diagram={diagram} colors={job.value} onAsk={(id) => (explained.value = id)} />}
      <Legend job={job} call={lane.call} />
    </>
  );
}
