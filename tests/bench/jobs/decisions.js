// Decision tables of 1,000 rules on six inputs: a partition, and rules that cut across each other.
import { generated, job } from '../work.js';

export function jobs() {
  const tables = ['table', 'first-table', 'overlapping-table'].map((family) => generated(family, 1000, 1, 'dmn'));
  return tables.map((file) => job('check', file, ['check', file], [['report']]));
}
