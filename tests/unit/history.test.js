import assert from 'node:assert/strict';
import { test } from 'node:test';
import { source } from './source.js';

const { Line, lineThrough } = await source('run/history');

/** Each letter is a step. Its code is its character's, and a capital has a second number. */
const stepsOf = (word) =>
  [...word].map((text) => ({ text, code: /[A-Z]/.test(text) ? [text.charCodeAt(0), 0] : [text.charCodeAt(0)] }));

const wordOf = (line) =>
  line
    .steps()
    .map(({ text }) => text)
    .join('');

const lineOf = (word) => new Line().extend(0, stepsOf(word));

test('the core gets the codes of the first steps, however long each is', () => {
  const line = lineOf('aBc');
  assert.deepEqual([...line.run(0)], []);
  assert.deepEqual([...line.run(2)], [97, 66, 0]);
  assert.deepEqual([...line.run()], [97, 66, 0, 99]);
});

test('taking a step again stays on the line, with its future', () => {
  const line = lineOf('abc');
  assert.equal(line.extend(1, stepsOf('b')), line);
});

test('another step from the past starts a branch, and the old line is kept', () => {
  const branch = lineOf('abc').extend(1, stepsOf('x'));
  assert.equal(wordOf(branch), 'ax');
  assert.deepEqual(branch.others(9).map(wordOf), ['abc']);
  assert.deepEqual(branch.forks(), [branch.moments[1]]);
});

test('what is cut off a line becomes a branch at its end', () => {
  const cut = lineOf('abc').cut(1);
  assert.equal(wordOf(cut), 'a');
  assert.deepEqual(cut.others(9).map(wordOf), ['abc']);
  assert.deepEqual(cut.forks(), [cut.moments[1]]);
});

test('of too many other lines the newest are given, the older first', () => {
  let line = new Line();
  for (const word of 'abcd') line = line.extend(0, stepsOf(word));
  assert.deepEqual(line.others(2).map(wordOf), ['b', 'c']);
});

test('going back to a branch follows it to its newest tip', () => {
  const first = lineOf('abc');
  first.extend(2, stepsOf('yz'));
  assert.equal(wordOf(lineThrough(first.moments[1])), 'abyz');
});

test('only an endless line continues after its last step', () => {
  const endless = new Line().extend(0, stepsOf('abc'), 1);
  assert.deepEqual([endless.loopStart, endless.continuesAfter(3)], [1, true]);
  assert.deepEqual([lineOf('abc').continuesAfter(2), lineOf('abc').continuesAfter(3)], [true, false]);
  assert.equal(endless.cut(2).loopStart, undefined);
});
