// The folders show the architecture only as long as none of them leans on one above it.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/shell.js';

const part = (path) => path.split(sep)[0].replace(/\.\w+$/, '');

/** The parts of `folder` that import themselves by way of others. */
function cyclic(folder, ending, imported) {
  const uses = new Map();
  for (const file of readdirSync(join(root, folder), { recursive: true }).filter((name) => ending.test(name))) {
    const others = imported(readFileSync(join(root, folder, file), 'utf8'), file).filter((it) => it !== part(file));
    uses.set(part(file), [...(uses.get(part(file)) ?? []), ...others]);
  }
  assert.ok([...uses.values()].flat().length > uses.size, 'The imports were found.');
  return [...uses.keys()].filter((start) => {
    const reached = new Set(uses.get(start));
    reached.forEach((next) => uses.get(next)?.forEach((other) => reached.add(other)));
    return reached.has(start);
  });
}

test("each crate's folders import one way", () => {
  const imported = (text) =>
    [...text.replace(/\/\/.*/g, '').matchAll(/crate::(\w+|\{[^}]*)/g)].flatMap(([, names]) => names.match(/\w+/g));
  for (const crate of ['check', 'nets']) assert.deepEqual(cyclic(`crate/${crate}/src`, /\.rs$/, imported), []);
});

test("the page's folders import one way", () => {
  const imported = (text, file) =>
    [...text.matchAll(/(?:from |import[ (])'(\.[^']*)'/g)].map(([, path]) => part(join(dirname(file), path)));
  assert.deepEqual(cyclic('www', /\.tsx?$/, imported), []);
});
