// The module on DMN files.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Checker } from '../../package/node.js';
import { root } from '../../scripts/shell.js';

const bytesOf = (name) => readFileSync(join(root, 'www/examples/loan', name));
const open = (...names) => new Checker(names, names.map(bytesOf));
const [PROCESS, TABLE] = ['loan-request.bpmn', 'loan-risk.dmn'];

test('a report has the findings of a table once, alone and beside a process', () => {
  for (const checker of [open(TABLE), open(TABLE, PROCESS)]) {
    const found = checker.report().findings.map(({ kind, file }) => [kind, file]);
    assert.deepEqual(found, [['decision-overlap', TABLE]]);
  }
});

test('a decision gives its result and the rule that hit, or says why it has none', () => {
  const checker = open(TABLE);
  const { result, tables } = checker.decide('Loan risk', { score: 600, amount: 30000 });
  assert.deepEqual([result, tables[0].hit], ['high', [2]]);
  assert.equal(checker.decide('LoanRisk', { score: 700, amount: 1 }).failure, 'conflict');
  assert.equal(checker.decide('LoanRisk', {}).result, null);
  assert.throws(() => checker.decide('Other', {}), { message: /No decision has/ });
});

test('every method that needs a process refuses a DMN file', () => {
  const checker = open(TABLE);
  const answers = /^(constructor|free|__|summary|used|leftOut|report|drawings|deci|refersTo|readScenarios|previewFix)/;
  const methods = Object.getOwnPropertyNames(Checker.prototype).filter((name) => !answers.test(name));
  const refusal = (method, value) => {
    try {
      return checker[method](...Array(checker[method].length).fill(value));
    } catch (error) {
      return error.message;
    }
  };
  // One of these passes for each of a method's arguments, as far as the refusal.
  const values = [[], '', 'json', {}];
  const others = methods.filter((method) => !values.some((value) => /This is a DMN file/.test(refusal(method, value))));
  assert.ok(methods.length > 30);
  assert.deepEqual(others, []);
  assert.throws(() => open(PROCESS).compare([TABLE], [bytesOf(TABLE)], 'new', {}), { message: /This is a DMN file/ });
});
