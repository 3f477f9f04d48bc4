/** The colors on the main diagram, with their legend. */

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { boolean } from 'valibot';
import { onChange } from '../base/signals';
import type { Diagram } from '../diagram/diagram';
import { origin } from '../run/state';
import { aside, closeAside, useReopening } from '../store/aside';
import { createLane } from '../store/lane';
import { currentDocument, model } from '../store/model';
import { keepSignal } from '../store/parts';
import { useJob } from '../store/useJob';
import { ruleText } from '../store/view';
import './colors.css';
import { Legend } from './Legend';
import { Painting } from './Painting';
import { explained, isColored, showsFinishing } from './state';
import { openedView, openView } from './views';

const lane = createLane();

export function startColors(): void {
  keepSignal('finishing', showsFinishing, { shape: boolean() });
  onChange([currentDocument, ruleText], () => (explained.value = undefined));
  // A diagram is unfolded for one rule, and means nothing once the colors are off.
  isColored.subscribe((isOn) => {
    if (!isOn && openedView() === 'unfolded') closeAside();
  });
}

/** An LTS has no diagram of its own, so its state space opens by itself. */
function useFirstView(): void {
  useReopening('unfolded', () => openView('unfolded'));
  useReopening('lts', () => openView('lts'));
  useEffect(() => {
    const isAutFile = /^\s*des\b/.test(model.peek()?.texts[0] ?? '');
    if (!aside.peek() && isAutFile) openView('lts');
  }, [currentDocument.value]);
}

export function ColorLayer({ diagram }: { diagram: Diagram }): JSX.Element | null {
  const rule = ruleText.value;
  const isOn = isColored.value;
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
