import assert from 'node:assert/strict';
import { test } from 'node:test';
import { source } from './source.js';

const { contains, READABLE_SCALE, readableView, viewAround } = await source('diagram/framing');
const { anchorOf, freeCorner, lengthOf, pointAlong } = await source('diagram/geometry');
const { placer } = await source('diagram/placement');
const { columnToFit, labelLines, lifelineX } = await source('chart/layout');

const point = (x, y) => ({ x, y });
const box = (x, y, width, height) => ({ x, y, width, height });
const middleOf = ({ x, y, width, height }) => point(x + width / 2, y + height / 2);
const task = { type: 'bpmn:Task', ...box(100, 200, 100, 80) };

test('a route is measured and followed around its bends', () => {
  const route = [point(0, 0), point(30, 40), point(30, 40), point(30, 140)];
  assert.equal(lengthOf(route), 50 + 100);
  assert.deepEqual(pointAlong(route, 25), point(15, 20));
  assert.deepEqual(pointAlong(route, 60), point(30, 50));
  assert.deepEqual(pointAlong(route, 999), point(30, 140));
});

test('the anchors of a task are on its box', () => {
  const anchors = ['top-left', 'middle', 'bottom', 'bottom-right'].map((corner) => anchorOf(task, corner));
  assert.deepEqual(anchors, [point(100, 200), point(150, 240), point(150, 280), point(200, 280)]);
});

test("a flow's first pin lies beyond the stretch that it shares with another flow", () => {
  const source = {};
  const bent = (id, y) => ({ id, source, waypoints: [point(0, 0), point(100, 0), point(100, y), point(400, y)] });
  source.outgoing = [bent('up', -100), bent('down', 100)];
  const [up, down] = source.outgoing.map((flow) => anchorOf(flow, 'top-left'));
  assert.deepEqual([up.x, Math.sign(up.y), down.x, Math.sign(down.y)], [100, -1, 100, 1]);
});

test('the corners of an event change places when its name stands above it', () => {
  const event = (label) => ({ type: 'bpmn:EndEvent', ...box(0, 100, 36, 36), label });
  assert.equal(freeCorner(event(box(0, 70, 36, 20)), 'top-left'), 'bottom-left');
  assert.equal(freeCorner(event(box(0, 140, 36, 20)), 'top-left'), 'top-left');
});

test('a sign takes the lower right corner of a task, and the next one the lower left', () => {
  const place = placer([task]);
  assert.deepEqual([place(task), place(task)], [point(200, 280), point(100, 280)]);
});

test("a sign gives way to another element's name", () => {
  const flow = { waypoints: [point(0, 0), point(9, 0)], label: box(180, 260, 60, 40) };
  assert.deepEqual(placer([task, flow])(task), point(100, 280));
});

const SCREEN = { width: 1000, height: 600, covered: 0 };

test('a framed box is whole and in the middle, whether it is wide or tall', () => {
  for (const framed of [box(10, 20, 4000, 100), box(-50, 0, 100, 4000)]) {
    const view = viewAround(framed, SCREEN, 1);
    assert.ok(contains(view, framed));
    const { x, y } = middleOf(view);
    assert.deepEqual(point(Math.round(x) + 0, Math.round(y)), middleOf(framed));
  }
});

test('a small box is enlarged only up to the limit, in the middle of what is not covered', () => {
  assert.deepEqual(viewAround(box(-5, -5, 10, 10), SCREEN, 2), box(-250, -150, 500, 300));
  assert.deepEqual(viewAround(box(-5, -5, 10, 10), { ...SCREEN, covered: 200 }, 2), box(-300, -150, 500, 300));
});

test('a hidden screen gets no view', () => {
  assert.equal(viewAround(task, { width: 0, height: 0, covered: 0 }, 1), undefined);
});

test('a readable view has its focus, and wastes no more than a margin beyond the end of the diagram', () => {
  const content = box(0, 0, 9000, 300);
  const [middle, end] = [box(4450, 100, 100, 80), box(8900, 100, 100, 80)];
  const viewOf = (focus) => readableView(content, focus, SCREEN);
  assert.equal(viewOf(middle).width, SCREEN.width / READABLE_SCALE);
  assert.deepEqual(Object.values(middleOf(viewOf(middle))).map(Math.round), [4500, 150]);
  assert.ok(contains(viewOf(end), end));
  assert.ok(middleOf(viewOf(end)).x < end.x);
});

test('lifelines share the room, within the limits of a column', () => {
  assert.deepEqual(
    [columnToFit(540, 3, 160), columnToFit(300, 3, 160), columnToFit(Infinity, 3, 160)],
    [180, 160, 200],
  );
  assert.deepEqual([lifelineX(0, 180), lifelineX(2, 180)], [90, 450]);
});

test('a label has up to two lines of 22 characters', () => {
  assert.deepEqual(labelLines(''), []);
  assert.deepEqual(labelLines('x'.repeat(22)), ['x'.repeat(22)]);
  assert.deepEqual(labelLines('Check the payment of the order'), ['Check the payment of', 'the order']);
  assert.deepEqual(labelLines('x'.repeat(50)), ['x'.repeat(22), `${'x'.repeat(21)}…`]);
});
