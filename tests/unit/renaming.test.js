import assert from 'node:assert/strict';
import { test } from 'node:test';
import { source } from './source.js';

const { renamedSide, treatmentOf, withHidden, withTreatment } = await source('compare/renaming');

const SHIP = ['Ship goods', 'ship_goods'];

test('a name has one treatment at a time, under either spelling', () => {
  const hidden = { mode: 'traces', hide: ['ship_goods', 'Bill'] };
  assert.equal(treatmentOf(hidden, SHIP), 'hide');
  const renamed = withTreatment(hidden, SHIP, { takenFor: 'Send' });
  assert.deepEqual(renamed, { mode: 'traces', hide: ['Bill'], rename: [['Ship goods', 'Send']], renamed: 'old' });
  assert.deepEqual(treatmentOf(renamed, SHIP), { takenFor: 'Send' });
  assert.equal(treatmentOf(withTreatment(renamed, SHIP, 'compare'), SHIP), 'compare');
});

test('renamings stay on the new side after a swap, until none is left', () => {
  assert.equal(renamedSide({ renamed: 'new', rename: [['A', 'B']] }), 'new');
  assert.equal(renamedSide({ renamed: 'new', rename: [] }), 'old');
});

test('hiding the one-sided names spares both ends of a renaming', () => {
  assert.deepEqual(withHidden({ hide: ['C'], rename: [['A', 'B']] }, ['A', 'B', 'C', 'D']).hide, ['C', 'D']);
});
