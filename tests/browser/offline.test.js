// The service worker, on a server of each test's own that can stop, or get a new release.
import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { serve } from '../../package/server.js';
import { root } from '../../scripts/shell.js';
import { isUnsaved, rename, saved, startEditing } from './editor.js';
import { BASE, downloaded, open, pageTest, tab } from './harness.js';
import { button, eventually, verdictIs } from './stepper.js';

/** Visits a copy of the site, and waits until it is kept. */
async function visitCopy(page, t) {
  const folder = mkdtempSync(join(tmpdir(), 'faultline-'));
  cpSync(join(root, 'dist'), folder, { recursive: true });
  const server = await serve(0, BASE, folder);
  const stop = () => server.close().closeAllConnections();
  t.after(() => (stop(), rmSync(folder, { recursive: true })));
  const address = `http://127.0.0.1:${server.address().port}${BASE}`;
  await page.goto(address);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return { folder, address, stop };
}

/** As a build does, it gives every script a new name, and leaves none of the old. */
function release(folder, title) {
  const scripts = readdirSync(join(folder, 'assets')).filter((name) => name.endsWith('.js'));
  const rewrite = (path) => {
    const text = scripts.reduce(
      (text, name) => text.replaceAll(name, title + name),
      readFileSync(join(folder, path), 'utf8'),
    );
    writeFileSync(
      join(folder, path),
      text
        .replace('<title>Faultline', `<title>${title}`)
        .replace(/(?<=["`])(?=[0-9a-f]{16}["`])/g, path === 'offline.js' ? title : ''),
    );
  };
  ['index.html', 'offline.js', ...scripts.map((name) => `assets/${name}`)].forEach(rewrite);
  for (const name of scripts) renameSync(join(folder, 'assets', name), join(folder, 'assets', title + name));
}

const copies = (page) => page.evaluate(async () => (await caches.keys()).map((name) => /Second/.test(name)).sort());

/** Opens the site in a new tab, which makes the browser fetch the new release. */
async function meetRelease(page, address) {
  const later = await page.context().newPage();
  await later.goto(address);
  assert.equal(await later.title(), 'Second');
  await later.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await eventually(() => later.evaluate(async () => !!(await navigator.serviceWorker.ready).waiting), true);
  return later;
}

const KEPT = { serviceWorkers: 'allow' };

pageTest('after one visit, all of the site works offline', KEPT, async (page, t) => {
  (await visitCopy(page, t)).stop();
  await page.reload();
  await open(page, 'www/examples/medicine-records.bpmn');
  await verdictIs(page, 'completes', 'holds');
  await tab(page, 'Share');
  const { text } = await downloaded(page, () => button(page, 'Download HTML').click());
  assert.match(text, /id="standalone.js"/);
});

pageTest('an old tab works on beside a new release, which takes over with its draft', KEPT, async (page, t) => {
  const { folder, address, stop } = await visitCopy(page, t);
  await open(page, 'www/examples/order-shipping.bpmn');
  release(folder, 'Second');
  const later = await meetRelease(page, address);
  // The server no longer has the modeler that this tab asks for.
  await page.bringToFront();
  await startEditing(page);
  await rename(page, 'Pack', 'Box');
  await isUnsaved(page);
  await Promise.all([page.close(), later.close()]);
  stop();
  let next;
  await eventually(async () => {
    await next?.close();
    // The browser changes workers only while no tab uses the old one.
    await setTimeout(1500);
    next = await page.context().newPage();
    await next.goto(address);
    return [await next.title(), await copies(next)];
  }, ['Second', [true]]);
  await button(next, 'Go on with it').click();
  assert.match(await saved(next), /name="Box"/);
});

pageTest('a tab of a new release works offline while the old one is still open', KEPT, async (page, t) => {
  const { folder, address, stop } = await visitCopy(page, t);
  release(folder, 'Second');
  const later = await meetRelease(page, address);
  stop();
  await open(later, 'www/examples/order-shipping.bpmn');
  await startEditing(later);
  await rename(later, 'Pack', 'Box');
  await isUnsaved(later);
  // The old release may not be able to read what the new one has stored.
  await later.reload();
  assert.equal(await later.title(), 'Second');
  await isUnsaved(later);
});

pageTest('a release that arrives only in part leaves the old one working offline', KEPT, async (page, t) => {
  const { folder, stop } = await visitCopy(page, t);
  release(folder, 'Second');
  rmSync(join(folder, 'standalone.css'));
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await eventually(() => page.evaluate(async () => !(await navigator.serviceWorker.ready).installing), true);
  stop();
  await page.reload();
  assert.equal(await page.title(), 'Faultline');
  await open(page, 'www/examples/order-shipping.bpmn');
  await verdictIs(page, 'completes', 'violated');
});

pageTest('the policy keeps text from running as code', async (page) => {
  for (const event of ['console', 'weberror']) page.context().removeAllListeners(event);
  const directive = await page.evaluate(() => {
    const refused = new Promise((resolve) => addEventListener('securitypolicyviolation', resolve));
    document.body.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }));
    return refused.then((event) => event.effectiveDirective);
  });
  assert.deepEqual([directive, await page.title()], ['script-src-elem', 'Faultline']);
});
