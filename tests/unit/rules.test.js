import assert from 'node:assert/strict';
import { test } from 'node:test';
import '../../package/node.js';
import { source } from './source.js';

const { completions, namesFor } = await source('rules/completion');
const { blanksOf } = await source('rules/grammar');
const { splitAt } = await source('rules/position');

const NAMES = namesFor(
  [{ name: 'shipped' }],
  [
    { name: 'Ready to ship', kind: 'end-event' },
    { name: 'Check membership', kind: 'task' },
    { name: 'Ship "fragile" goods', kind: 'task' },
    { name: 'Shipping', kind: 'lane' },
    { name: 'Never mind', kind: 'task' },
  ],
);

/** The caret is at the `^`. */
const offersFor = (text) => completions(text.replace('^', ''), text.indexOf('^'), NAMES);
const labelsFor = (text) => offersFor(text).map(({ label }) => label);
const accepted = ({ text, caret }) => `${text.slice(0, caret)}^${text.slice(caret)}`;

test('a bare word completes to names with a word that starts so, and never to a lane', () => {
  assert.deepEqual(labelsFor('shi^'), ['shipped', 'Ship "fragile" goods', 'Ready to ship']);
});

test('in quotes, any part of a name matches', () => {
  assert.deepEqual(labelsFor('"ship^'), ['shipped', 'Ship "fragile" goods', 'Check membership', 'Ready to ship']);
});

test('one letter, a keyword, a whole name and a closed quotation get no offers', () => {
  for (const text of ['s^', '"A" NEVER^', 'shipped^', '"ship"^', 'a || ^', '// "^']) {
    assert.deepEqual(labelsFor(text), [], text);
  }
});

test('a completion replaces the whole name around the caret, and escapes its quotes', () => {
  const [offer] = offersFor('"frag^ile" never happens');
  assert.equal(accepted(offer), String.raw`"Ship \"fragile\" goods"^ never happens`);
});

test('a variable leaves the caret between its bars', () => {
  assert.equal(accepted(offersFor('[] |shipp^')[0]), '[] |shipped^|');
});

test('in MCL a bar is an operator, and quotes nothing', () => {
  assert.deepEqual(labelsFor('[ "A" | ^'), []);
});

test('a sentence shows the blanks of its pattern and scope, and only "only after" has more than two', () => {
  const sentence = { slots: [['A'], ['B'], ['C']], bounds: [['D']], count: 1 };
  const blanks = (pattern, scope) => blanksOf({ ...sentence, pattern, scope });
  assert.deepEqual(blanks('never', 'globally'), { slots: [['A']], bounds: [] });
  assert.deepEqual(blanks('followed', 'between'), { slots: [['A'], ['B']], bounds: [['D'], []] });
  assert.deepEqual(blanks('only-after', 'until'), { slots: sentence.slots, bounds: [['D']] });
});

test('a position counts an emoji as one character', () => {
  assert.deepEqual(splitAt('😀\n😀 bad end', { line: 2, column: 3, length: 3 }), ['😀\n😀 ', 'bad', ' end']);
});
