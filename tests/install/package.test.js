// Packs the npm package, installs it outside the checkout, and uses it as docs/module.md says.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { root } from '../../scripts/shell.js';
import { blocks, scratch } from './manual.js';

const cwd = scratch();
const site = join(cwd, 'node_modules/.bin/faultline-site');
const [example] = blocks('docs/module.md', 'js');
const run = (program, args, folder = cwd) =>
  execFileSync(program, args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });

before(() => {
  const [{ filename }] = JSON.parse(run('npm', ['pack', '--json', '--pack-destination', cwd], root));
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  run('npm', ['install', '--offline', '--no-audit', filename]);
});

test('the example for Node prints what the manual says', () => {
  writeFileSync(join(cwd, 'example.js'), example);
  assert.equal(run(process.execPath, ['example.js']), blocks('docs/module.md', 'text')[0]);
});

test('bad input is thrown with its place, and a callback can stop a search', () => {
  const script = `import { Checker } from 'faultline';
    const open = (text, ...rest) => new Checker(['a.bpmn'], [new TextEncoder().encode(text)], ...rest);
    try { open('<a>\\n<b></a>'); } catch (error) { console.log(error.position.line); }
    const tasks = Array.from({ length: 3000 }, (_, at) => '<task id="t' + at + '"/>').join('');
    const wide = '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process>' + tasks + '</process></definitions>';
    console.log(open(wide).report().checks.completes.verdict, open(wide, {}, () => false).report().checks.completes.verdict);`;
  assert.equal(run(process.execPath, ['--input-type=module', '--eval', script]), '2\nholds unknown\n');
});

test('a time limit stops each call anew, and leaves the saved options in force', () => {
  const script = `import { Checker } from 'faultline';
    const open = (text, options) => new Checker(['a.bpmn'], [new TextEncoder().encode(text)], options);
    const verdict = (checker) => checker.report().checks.completes.verdict;
    const tasks = Array.from({ length: 3000 }, (_, at) => '<task id="t' + at + '"/>').join('');
    const wide = '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process>' + tasks + '</process></definitions>';
    console.log(verdict(open(wide, { timeLimit: 0 })));

    let now = 0;
    performance.now = () => now;
    const limited = open(wide, { timeLimit: 2 });
    now += 3000;
    console.log(verdict(limited));
    performance.now = () => (now += 3000);
    console.log(verdict(limited));

    const saved = open(wide, { network: 'inbox' }).withOptionsSaved();
    console.log(open(saved, { timeLimit: 2 }).summary().options.network);
    for (const timeLimit of [-1, NaN, '2'])
      try { open(wide, { timeLimit }); } catch (error) { console.log(/number of seconds/.test(error.message)); }`;
  const lines = run(process.execPath, ['--input-type=module', '--eval', script]).trim().split('\n');
  assert.deepEqual(lines, ['unknown', 'holds', 'unknown', 'inbox', 'true', 'true', 'true']);
});

test('the example for browsers passes strict TypeScript, and a wrong call does not', () => {
  const tsc = (code) => {
    writeFileSync(join(cwd, 'example.ts'), code);
    const options = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'esnext', 'example.ts'];
    return spawnSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), ...options], {
      cwd,
      encoding: 'utf8',
    }).stdout;
  };
  const [typed] = blocks('docs/module.md', 'ts');
  assert.match(tsc(`${typed}\nnew Checker([], []).report(1);`), /^example.ts.*'number' is not assignable.*\n$/);
});

test('faultline-site serves the site on 127.0.0.1, and nothing beside it', async (t) => {
  const server = spawn(site, ['--port', '0'], { cwd });
  t.after(() => server.kill());
  const [address] = String(await once(server.stdout, 'data')).match(/http:\/\/127\.0\.0\.1:\d+\//);
  assert.match(await (await fetch(address)).text(), /<title>Faultline<\/title>/);
  assert.equal((await fetch(`${address}..%2fpackage.json`)).status, 404);
  const second = spawnSync(site, ['--port', new URL(address).port], { encoding: 'utf8' });
  assert.deepEqual([second.status, /is in use/.test(second.stderr)], [2, true]);
});
