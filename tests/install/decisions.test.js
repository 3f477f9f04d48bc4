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

test('a question about a process has no answer on a DMN file, and says why', () => {
  const checker = open(TABLE);
  const reason = /This is a DMN file/;
  for (const { finding } of checker.check().checks) {
    assert.equal(finding.verdict, 'unknown');
    assert.match(finding.message, reason);
  }
  assert.match(checker.colors().unknown, reason);
  assert.match(checker.states().unknown, reason);
  assert.throws(() => checker.cover([]), { message: reason });
  assert.throws(() => checker.export('pnml'), { message: reason });
  const { finding } = open(PROCESS).compare([TABLE], [bytesOf(TABLE)], 'new', {});
  assert.equal(finding.verdict, 'unknown');
  assert.match(finding.message, reason);
});
