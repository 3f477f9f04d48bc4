// The compiler keeps the crates in layers, but not the modules within one. tests/unit/layers.test.js is about the page.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/shell.js';

/** The names that follow `crate::`, alone or in braces. */
function namesImportedBy(source) {
  const code = source.replace(/\/\/.*/g, '');
  return [...code.matchAll(/crate::(\w+|\{[^}]*)/g)].flatMap(([, names]) => names.match(/\w+/g));
}

/** For each top module of a crate, the others that it imports. */
function importsOf(crate) {
  const folder = join(root, 'crate', crate, 'src');
  const imports = new Map();
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.rs'))) {
    const module = file.split(sep)[0].replace(/\.rs$/, '');
    const others = namesImportedBy(readFileSync(join(folder, file), 'utf8')).filter((name) => name !== module);
    imports.set(module, [...(imports.get(module) ?? []), ...others]);
  }
  return imports;
}

function importsItself(module, imports) {
  const reached = new Set(imports.get(module));
  for (const next of reached) for (const other of imports.get(next) ?? []) reached.add(other);
  return reached.has(module);
}

/** Each with one import that it is known to have, which shows that imports are found. */
const CRATES = [
  { crate: 'check', upper: 'analysis', lower: 'engine' },
  { crate: 'nets', upper: 'service', lower: 'petri' },
];

for (const { crate, upper, lower } of CRATES) {
  test(`the modules of ${crate} import one way`, () => {
    const imports = importsOf(crate);
    assert.ok(imports.get(upper).includes(lower), `${upper} imports ${lower}.`);
    const cyclic = [...imports.keys()].filter((module) => importsItself(module, imports));
    assert.deepEqual(cyclic, []);
  });
}
