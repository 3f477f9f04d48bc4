import assert from 'node:assert/strict';
import { test } from 'node:test';
import { source } from './source.js';

const { firstIf, groupBy, removed, replaced, upserted } = await source('base/lists');
const { clamp, megabytes } = await source('base/numbers');
const { count, counts, shortened, wrapped } = await source('base/text');
const { localPart } = await source('base/xml');
const { chordOf } = await source('ui/chords');

test('a changed list is a new one', () => {
  const list = Object.freeze(['a', 'b']);
  assert.deepEqual(replaced(list, 0, 'x'), ['x', 'b']);
  assert.deepEqual(replaced(list, 2, 'x'), ['a', 'b', 'x']);
  assert.deepEqual(removed(list, 1), ['a']);
});

test('an item replaces the first old one, or is appended', () => {
  const isOdd = (number) => number % 2 === 1;
  assert.deepEqual(upserted([2, 3, 5], 9, isOdd), [2, 9, 5]);
  assert.deepEqual(upserted([2, 4], 9, isOdd), [2, 4, 9]);
});

test('groups keep the order of the list, and leave out items without a key', () => {
  const groups = groupBy(['bee', 'ant', '', 'bat'], (word) => word[0]);
  assert.deepEqual([...groups.keys()], ['b', 'a']);
  assert.deepEqual(groups.get('b'), ['bee', 'bat']);
});

test('putting some items first keeps the order within both groups', () => {
  assert.deepEqual([1, 4, 3, 2].sort(firstIf((number) => number % 2 === 0)), [4, 2, 1, 3]);
});

test('an empty range clamps to its lower end', () => {
  assert.deepEqual([clamp(-1, 0, 5), clamp(3, 0, 5), clamp(Infinity, 0, 5), clamp(3, 0, -1)], [0, 3, 5, 0]);
});

test('one byte over a size counts as the next megabyte', () => {
  assert.deepEqual([megabytes(1024 * 1024), megabytes(1024 * 1024 + 1)], [1, 2]);
});

test('amounts agree with their nouns, beyond the range of exact numbers too', () => {
  assert.deepEqual([count(0, 'step'), count(1, 'step'), count(1n, 'state')], ['0 steps', '1 step', '1 state']);
  assert.equal(count(9_007_199_254_740_993n, 'state'), '9,007,199,254,740,993 states');
  assert.equal(counts({ problem: 2, note: 0, warning: 1 }), '2 problems and 1 warning');
  assert.equal(counts({ problem: 0, warning: undefined }), '');
});

test('the ellipsis counts towards the length of a shortened text', () => {
  assert.deepEqual([shortened('abcd', 4), shortened('abcde', 4)], ['abcd', 'abc…']);
});

test('a wrapped text loses no letter, even of a word that is longer than a line', () => {
  assert.deepEqual(wrapped(' one two\nthree', 7), ['one two', 'three']);
  assert.deepEqual(wrapped('abcdefgh i', 3), ['abc', 'def', 'gh', 'i']);
  assert.deepEqual(wrapped('  ', 3), []);
});

test('a reference may have a prefix or a file before its id', () => {
  assert.deepEqual([' Task ', 'tns:Task', 'other.bpmn#Task'].map(localPart), ['Task', 'Task', 'Task']);
});

test('Shift is part of a chord, except where it only types a character', () => {
  assert.equal(chordOf({ key: '?', shiftKey: true }), '?');
  assert.equal(chordOf({ key: 'ArrowLeft', shiftKey: true }), 'Shift+ArrowLeft');
  assert.equal(chordOf({ key: 'Z', shiftKey: true, metaKey: true }), 'Ctrl+Shift+z');
});
