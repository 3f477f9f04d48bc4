// The page's folders show its architecture only as long as none of them leans on one above it.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { test } from 'node:test';
import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { root } from '../../scripts/shell.js';

/** From the bottom up. Each may import only from those before it. All other folders stand above them. */
const BOTTOM_LAYERS = ['base', 'worker', 'store', 'ui', 'diagram'];

const folderOf = (path) => path.split(sep)[0];

const FILES = readdirSync(join(root, 'www'), { recursive: true })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path, folder: folderOf(path), text: readFileSync(join(root, 'www', path), 'utf8') }));

/** The other folders that each folder imports from. */
const IMPORTS = new Map(FILES.map(({ folder }) => [folder, new Set()]));
for (const { path, folder, text } of FILES) {
  for (const [, specifier] of text.matchAll(/(?:from |import[ (])'(\.[^']*)'/g)) {
    const target = folderOf(join(dirname(path), specifier));
    if (target !== folder && IMPORTS.has(target)) IMPORTS.get(folder).add(target);
  }
}

test("the page's folders import one way", () => {
  assert.ok(IMPORTS.get('shell').has('rules') && IMPORTS.get('ui').has('store'), 'Both kinds of import are found.');
  for (const [start, imported] of IMPORTS) {
    const reached = new Set(imported);
    for (const folder of reached) for (const next of IMPORTS.get(folder)) reached.add(next);
    assert.ok(!reached.has(start), `${start} imports itself by way of others.`);
  }
});

test('each bottom layer imports only from those below it', () => {
  for (const [height, layer] of BOTTOM_LAYERS.entries()) {
    const above = [...IMPORTS.get(layer)].filter((folder) => !BOTTOM_LAYERS.slice(0, height).includes(folder));
    assert.deepEqual(above, [], layer);
  }
});

test('no bottom layer names a panel', () => {
  const list = FILES.find(({ path }) => path === join('panels', 'state.ts')).text.match(/picklist\(\[(.*?)\]/s)[1];
  const names = list.match(/'\w+'/g);
  assert.ok(names.includes("'problems'"), 'The names are found.');
  for (const { path, text } of FILES.filter(({ folder }) => BOTTOM_LAYERS.includes(folder))) {
    const named = names.filter((name) => text.includes(name));
    assert.deepEqual(named, [], path);
  }
});

test('the linter refuses each way in which an import could start something', async () => {
  const linter = new ESLint({ cwd: root, overrideConfig: typescript.configs.disableTypeChecked });
  const isRefused = async (code) => {
    const [{ messages }] = await linter.lintText(code, { filePath: join(root, 'www/store/example.ts') });
    return messages.some(({ ruleId }) => ruleId === 'no-restricted-syntax');
  };
  for (const code of [
    'model.subscribe(react);',
    'export const stop = effect(() => react());',
    'const timer = setTimeout(react, 1);',
    'const worker = new Worker(address);',
    'const stored = signal(readAll());',
    'const { dataset } = document.documentElement;',
    "const loading = import('./other');",
    "import './other';",
    'try { react(); } catch { fail(); }',
  ]) {
    assert.equal(await isRefused(code), true, code);
  }
  assert.equal(await isRefused('const state = signal(0); export function start() { effect(react); }'), false);
});
