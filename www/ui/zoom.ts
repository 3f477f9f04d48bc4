/** How pictures are scaled. */

import { clamp } from '../base/numbers';

/** The factor of one click or key. */
export const ZOOM_STEP = 1.25;

/** A picture shrinks to fit only so far, so that it can be read, and then scrolls. */
const SMALLEST_FIT = 0.6;

export const scaleToFit = (room: number, width: number): number => clamp(room / width, SMALLEST_FIT, 1);
