import assert from 'node:assert/strict';
import { test } from 'node:test';
import { source } from './source.js';

const { overallVerdict } = await source('colors/meanings');
const { signsOf } = await source('colors/signs');
const { itemsOf } = await source('problems/findings');

const check = (name, verdict) => ({ name, title: name, finding: { verdict } });
const finding = (kind, more) => ({ kind, severity: 'error', file: 'main.bpmn', consequences: [], ...more });
const checksOf = (items) => items.map((item) => item.check);

test('a violated check goes to a card of its own kind before it goes to a consequence', () => {
  const findings = [finding('flaw', { consequences: [finding('safe')] }), finding('safe'), finding('safe')];
  const { problems, otherChecks } = itemsOf({ checks: [check('safe', 'violated')], findings, runs: [] }, 'main.bpmn');
  assert.deepEqual(checksOf(problems), [undefined, 'safe', undefined]);
  assert.deepEqual(checksOf(problems[0].consequences), [undefined]);
  assert.deepEqual(otherChecks, []);
});

test('no check is lost, and those that did not pass come first', () => {
  const checks = [
    check('safe', 'holds'),
    check('completes', 'holds'),
    check('ends-once', 'unknown'),
    check('messages-delivered', 'violated'),
  ];
  const { otherChecks } = itemsOf({ checks, findings: [], runs: [] });
  assert.deepEqual(checksOf(otherChecks), ['ends-once', 'messages-delivered', 'completes', 'safe']);
});

test('each finding gets its own run, and its place if that is in another file', () => {
  const findings = [finding('flaw', { consequences: [finding('safe', { file: 'called.bpmn', line: 7 })] })];
  const [cause] = itemsOf({ checks: [], findings, runs: [['first', 'second']] }, 'main.bpmn').problems;
  const [consequence] = cause.consequences;
  assert.deepEqual([cause.finding.run, cause.place], ['first', undefined]);
  assert.deepEqual([consequence.finding.run, consequence.place], ['second', 'called.bpmn, line 7']);
});

test('colors that are not known are never called good, but a doomed start is still told', () => {
  const toneOf = (start, unknown) => overallVerdict({ basis: 'rule', start, unknown })?.tone;
  assert.deepEqual([toneOf('green'), toneOf('neutral'), toneOf('red')], ['good', undefined, 'bad']);
  assert.deepEqual([toneOf('green', 'A limit.'), toneOf('red', 'A limit.')], ['plain', 'bad']);
});

test('a flow has a sign only where it leaves a faulty choice for a node without that color', () => {
  const node = (id, x) => ({ id, type: 'bpmn:Task', x, y: 0, width: 100, height: 80 });
  const [choice, doomed, join] = [node('choice', 0), node('doomed', 200), node('join', 400)];
  const flow = (source, target) => ({ id: `${source.id}-${target.id}`, source, target, waypoints: [source, target] });
  const sheet = [choice, doomed, join, flow(choice, doomed), flow(choice, join), flow(doomed, join)];
  const colors = {
    red: ['choice-doomed', 'doomed', 'doomed-join'],
    green: ['choice-join', 'not-on-this-sheet'],
    faulty: [{ element: 'choice' }],
  };
  const signs = signsOf(colors, sheet, (id) => sheet.find((element) => element.id === id));
  const shown = signs.map(({ id, mark }) => `${id} ${mark}`);
  assert.deepEqual(shown, ['choice faulty', 'doomed red', 'choice-join green']);
});
