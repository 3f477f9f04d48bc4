import assert from 'node:assert/strict';
import { test } from 'node:test';
import { source } from './source.js';

const { belongs, ownerOf } = await source('scenarios/owner');

/** `tasks` has the name of each id. Every diagram also has the start event that modelers begin with. */
function diagram(file, tasks) {
  const nodes = Object.entries(tasks).map(([id, name]) => ({ id, name, kind: 'task' }));
  const elements = [{ id: 'StartEvent_1', name: 'Start', kind: 'start-event' }, ...nodes];
  return { files: [{ name: file }], elements: new Map(elements.map((element) => [element.id, element])) };
}

const scenario = { ...ownerOf(diagram('order.bpmn', { a: 'Pack', b: 'Ship', c: 'Bill' })), text: '' };

for (const [expected, when, file, tasks] of [
  [true, 'is renamed and keeps most tasks', 'order (1).bpmn', { a: 'Pack', b: 'Ship' }],
  [false, 'has another name and few of the tasks', 'other.bpmn', { a: 'Pack', x: 'Hire' }],
  [false, 'has another name and just the same ids', 'other.bpmn', { a: 'Hire', b: 'Train', c: 'Pay' }],
  [true, 'has the same name and one of the tasks', 'order.bpmn', { c: 'Bill' }],
  [true, 'has the same name and every task relabelled', 'order.bpmn', { a: 'Packen', b: 'Senden', c: 'Buchen' }],
  [false, 'shares only its name and its start event', 'order.bpmn', { x: 'Hire' }],
]) {
  test(`a scenario ${expected ? 'belongs' : 'does not belong'} to a diagram that ${when}`, () => {
    assert.equal(belongs(scenario, diagram(file, tasks)), expected);
  });
}

test('without landmarks, the steps of a scenario stand for its diagram', () => {
  const old = { file: 'order.bpmn', text: JSON.stringify({ steps: [{ element: 'a', name: 'Pack' }] }) };
  assert.equal(belongs(old, diagram('copy.bpmn', { a: 'Pack' })), true);
  assert.equal(belongs(old, diagram('copy.bpmn', { a: 'Hire' })), false);
});

test('a damaged scenario is listed with every diagram', () => {
  assert.equal(belongs({ file: '', text: '{' }, diagram('any.bpmn', {})), true);
});
