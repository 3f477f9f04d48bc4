// The module by itself, as a program of the user's would load it.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { serve } from '../../package/server.js';
import { root } from '../../scripts/shell.js';
import { pageTest } from './harness.js';

/** Runs in the browser: the verdict on 3,000 parallel tasks with no time, and with plenty. */
async function verdictsUnderLimits(address) {
  const { default: init, Checker } = await import(address);
  await init({ module_or_path: new URL('faultline_bg.wasm', address) });
  const tasks = Array.from({ length: 3000 }, (_, at) => `<task id="t${at}"/>`).join('');
  const text = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process>${tasks}</process></definitions>`;
  const open = (timeLimit) => new Checker(['wide.bpmn'], [new TextEncoder().encode(text)], { timeLimit });
  return [0, 600].map((seconds) => open(seconds).report().checks.completes.verdict);
}

function resultOfWorker(source) {
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
  return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
}

pageTest("the module's time limit works in a window and in a worker", async (page, t) => {
  const server = await serve(0, '/', join(root, 'pkg'));
  t.after(() => server.close());
  const address = `http://127.0.0.1:${server.address().port}/faultline.js`;
  // Any document of that origin will do, and this one has no content security policy.
  await page.goto(address);

  assert.deepEqual(await page.evaluate(verdictsUnderLimits, address), ['unknown', 'holds']);
  const source = `(${verdictsUnderLimits})('${address}').catch(String).then((result) => postMessage(result))`;
  assert.deepEqual(await page.evaluate(resultOfWorker, source), ['unknown', 'holds']);
});
