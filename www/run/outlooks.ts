import type { ColorBasis } from '../../pkg/faultline';

/** What a red and a green move do, by what the colors are of. */
export const OUTLOOKS: Record<ColorBasis, { red: string; green: string }> = {
  finishing: { red: 'cannot finish', green: 'will finish' },
  rule: { red: 'breaks the rule', green: 'keeps the rule' },
  possibility: { red: 'rules it out', green: 'keeps it possible' },
};
