// What earlier releases stored opens, whole. tests/stored/ has a folder for each version, as its release wrote it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { root } from '../../scripts/shell.js';
import { isUnsaved, saved } from './editor.js';
import { downloaded, open, pageTest, tab } from './harness.js';
import { button, isAt, tokensAre, verdictIs } from './stepper.js';
import { copiedLink, inFreshProfile, legend, visit } from './views.js';

const stored = (name) => readFileSync(join(root, 'tests/stored/1', name), 'utf8');

const RULE = 'Only paid orders ship';

const replays = (page, name) =>
  page.locator(`[data-scenario="${name}"][data-result=holds]`).waitFor({ state: 'attached' });

async function optionsOf(page) {
  const data = (await copiedLink(page)).split('.').at(-1);
  return JSON.parse(inflateSync(Buffer.from(data, 'base64url'))).options;
}

/** The run has 13 steps, with two instances of "Pack goods" and one "Running late". The user stood at the third. */
async function isAsStored(page) {
  await isAt(page, 3, 13);
  await tokensAre(page, ['Prepare_Pack', 'Prepare_CheckPayment']);
  await verdictIs(page, `rule: ${RULE}`, 'holds');
  await legend(page).getByText(RULE).waitFor();
  await replays(page, 'Two parcels, late');
  await tab(page, 'Rules');
  assert.ok(await page.getByLabel('unfair').isChecked());
  assert.equal(await page.getByRole('alert').filter({ hasText: 'damaged' }).count(), 0);
}

pageTest('version 1: saved rules, variables, conditions and scenarios', async (page) => {
  const files = ['parcels.bpmn', 'late.scenario.json', 'stuck.scenario.json'];
  await open(page, ...files.map((name) => `tests/stored/1/${name}`));
  // It holds only because the conditions read the variable.
  await verdictIs(page, `rule: ${RULE}`, 'holds');
  await replays(page, 'Two parcels, late');
  await page.locator('[data-scenario=completes]').waitFor();
});

pageTest('version 1: a scenario of the command line, with its options', async (page) => {
  const text = stored('parcels.bpmn').replace(/<faultline:rules[^]*<\/faultline:rules>/, '');
  await open(page, { name: 'parcels.bpmn', text }, 'tests/stored/1/stuck.scenario.json');
  await replays(page, 'completes');
});

pageTest('version 1: a link, which keeps only the default bound that its run needs', async (page) => {
  await visit(page, stored('link.txt').trim());
  await page.locator('.state-space').waitFor();
  await isAsStored(page);
  const { instances, repeats } = await optionsOf(page);
  assert.deepEqual([instances ?? 'any', repeats ?? 'any'], [2, 'any']);
});

pageTest('version 1: a link with a bound that the user chose', async (page) => {
  await visit(page, stored('link-three-instances.txt').trim());
  await isAt(page, 3, 13);
  assert.equal((await optionsOf(page)).instances, 3);
});

pageTest(
  'version 1: a link with the files of an adapter, whose default bounds are no choice of the user',
  async (page) => {
    await visit(page, stored('link-adapter.txt').trim());
    await tab(page, 'Adapter');
    await verdictIs(page, 'adaptable', 'holds');
    const rules = readFileSync(join(root, 'www/examples/web-shop/rules.ar'), 'utf8');
    assert.equal(await page.getByLabel('Message rules').inputValue(), rules);
    const { instances, repeats } = await optionsOf(page);
    assert.deepEqual([instances ?? 'any', repeats ?? 'any'], ['any', 'any']);
  },
);

pageTest('version 1: what a self-contained file carries', async (page) => {
  await open(page, 'www/examples/order-shipping.bpmn');
  await tab(page, 'Share');
  const { name, text } = await downloaded(page, () => button(page, 'Download HTML').click());
  const carried = text.replace(/(<script id="faultline-view"[^>]*>)[^<]*/, `$1${stored('self-contained.txt').trim()}`);
  await inFreshProfile(page, { name, text: carried }, isAsStored);
});

/** Fills the storage after the page has had its last word. */
async function reloadWith(page, entries) {
  await page.evaluate(({ local, session }) => {
    addEventListener('pagehide', () => {
      Object.assign(localStorage, local);
      Object.assign(sessionStorage, session);
    });
    // The page would take that for its own view, which is empty, and remove it.
    Storage.prototype.removeItem = () => {};
  }, entries);
  await page.reload();
}

pageTest('version 1: the storage of a tab that is reloaded', async (page) => {
  await reloadWith(page, JSON.parse(stored('storage.json')));
  await isAsStored(page);
  assert.equal(await page.locator('.composer textarea').inputValue(), '[] ("Pack goods" ->');
  assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark');
  await isUnsaved(page);
  assert.equal(await page.getByRole('button', { name: /^Unsaved/ }).count(), 0);
});

pageTest('version 1: a draft, which is gone once it is saved', async (page) => {
  await reloadWith(page, { local: JSON.parse(stored('storage.json')).local });
  await button(page, 'Go on with it').click();
  await replays(page, 'Two parcels, late');
  assert.equal(await saved(page), stored('parcels.bpmn'));
  await button(page, 'Faultline').click();
  await page.getByText('Or try an example').waitFor();
  assert.equal(await button(page, 'Go on with it').count(), 0);
});
