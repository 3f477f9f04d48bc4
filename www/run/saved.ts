/** A run in ids, which outlives its model. */

import { array, boolean, type InferOutput, number, object, optional, pipe, record, string, transform } from 'valibot';
import { PANEL } from '../panels/state';
import type { Line } from './history';

const LINE = object({ steps: array(string()), loopStart: optional(number()) });

/** `branches` are the other lines of the timeline. */
export const RUN = object({ ...LINE.entries, position: number(), branches: optional(array(LINE)) });

export const ORIGIN = object({
  title: string(),
  message: string(),
  elements: array(string()),
  home: PANEL,
  isExcerpt: boolean(),
});

export const BREAKPOINTS = pipe(
  array(string()),
  transform((ids) => new Set(ids)),
);

export const TEXTS = record(string(), string());

export type SavedLine = InferOutput<typeof LINE>;
export type SavedRun = InferOutput<typeof RUN>;

export const saveLine = (line: Line): SavedLine => ({
  steps: line.steps().map((step) => step.recorded),
  loopStart: line.loopStart,
});
