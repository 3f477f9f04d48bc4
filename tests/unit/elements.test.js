import assert from 'node:assert/strict';
import { test } from 'node:test';
import { source } from './source.js';

const { elementAt } = await source('bpel/spans');
const { searchElements } = await source('diagram/search');
const { contents, sheetsOf } = await source('diagram/sheets');
const { isFullyDrawn } = await source('store/reading');

const ids = (elements) => elements.map(({ id }) => id);

test('a search gives the exact name first, and a mere description last', () => {
  const elements = [
    { id: 'flow', name: '' },
    { id: 'longer', name: 'Ship goods' },
    { id: 'other', name: 'Pay' },
    { id: 'exact', name: 'Ship' },
  ];
  const describe = (id) => (id === 'flow' ? 'Flow to "Ship"' : '');
  assert.deepEqual(ids(searchElements(elements, ' ship ', describe)), ['exact', 'longer', 'flow']);
  assert.deepEqual(ids(searchElements(elements, 'OTHER', describe)), ['other']);
});

test('a file is fully drawn once each node has a shape, whatever its flows have', () => {
  const elements = [
    { id: 'A', kind: 'task' },
    { id: 'B', kind: 'end-event' },
    { id: 'A_B', kind: 'flow' },
  ];
  const shapes = (...drawn) => drawn.map((id) => `<BPMNShape bpmnElement="${id}"/>`).join('');
  assert.equal(isFullyDrawn({ kind: 'bpmn', elements, texts: [shapes('A', 'B')] }), true);
  assert.equal(isFullyDrawn({ kind: 'bpmn', elements, texts: [shapes('A', 'A_B')] }), false);
  assert.equal(isFullyDrawn({ kind: 'bpmn', elements, texts: [shapes('A', 'B'), ''] }), false);
  assert.equal(isFullyDrawn({ kind: 'bpmn', elements: [], texts: [''] }), false);
});

/** A file in which Main has a subprocess and calls Called, which calls itself. Its sheets are in the worst order. */
function callingFile() {
  const file = {};
  const sub = { id: 'Sub', flowElements: [{ id: 'Inner' }] };
  const main = { id: 'Main', $parent: file, flowElements: [sub, { id: 'Call', calledElement: 'tns:Called' }] };
  const called = { id: 'Called', $parent: file, flowElements: [{ id: 'Again', calledElement: 'Called' }] };
  const empty = { id: 'Empty', $parent: file };
  const diagramOf = (subject) => ({
    plane: { bpmnElement: subject, planeElement: subject.flowElements?.map((bpmnElement) => ({ bpmnElement })) },
  });
  return Object.assign(file, { rootElements: [called, main], diagrams: [sub, called, empty, main].map(diagramOf) });
}

test('the sheet of the main process comes before those of called processes and subprocesses', () => {
  const titles = (options) => sheetsOf([callingFile()], options).map(({ title }) => title);
  assert.deepEqual(titles(), ['Main', 'Called', 'Sub']);
  assert.deepEqual(titles({ withEmpty: true }), ['Empty', 'Main', 'Called', 'Sub']);
});

test('the contents of a process follow its calls, and end where one is recursive', () => {
  const file = callingFile();
  const found = new Set(ids(contents(file.rootElements[1], [file])));
  assert.deepEqual([...found], ['Sub', 'Inner', 'Call', 'Again']);
});

test('a line of source belongs to the innermost element of its file', () => {
  const span = (file, first, last) => ({ file, first, last });
  const elements = Object.entries({ outer: span(0, 1, 9), inner: span(0, 3, 5), elsewhere: span(1, 4, 4) });
  const found = [2, 4, 5, 10].map((line) => elementAt({ elements }, 0, line));
  assert.deepEqual(found, ['outer', 'inner', 'inner', undefined]);
});
