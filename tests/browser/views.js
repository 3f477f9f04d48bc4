// Opening a view by a link: one that the page has made, or one that is written here, from the format's description.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { deflateSync } from 'node:zlib';
import { tab } from './harness.js';
import { process } from './models.js';

/** "C" and "D" are red after "A" and green after "B". */
export const MERGING = process('merging', ['start Take xor1 A xor2 C D end', 'xor1 B xor2']);
export const A_THEN_C = '[true* . "A" . true* . "C"] false';

export function fragmentOf(content, version = 1) {
  const data = deflateSync(content).toString('base64url');
  return `#v${version}.${data.length}.${data}`;
}

export const visit = (page, fragment) => page.goto(page.url().replace(/#.*/, '') + fragment);

/** What the Share panel puts on the clipboard, which not every browser lets a test read. */
export async function copiedLink(page) {
  await tab(page, 'Share');
  await page.evaluate(() => {
    window.copied = new Promise((resolve) => (navigator.clipboard.write = async ([item]) => resolve(item)));
  });
  await page.getByRole('button', { name: 'Copy link' }).click();
  return page.evaluate(async () => (await (await window.copied).getType('text/plain')).text());
}

/** Does something in a profile that has never seen Faultline. A file is opened from disk, with the network off. */
export async function inFreshProfile(page, target, look) {
  const context = await page.context().browser().newContext({ offline: !!target.text });
  const folder = mkdtempSync(join(tmpdir(), 'faultline-'));
  try {
    if (target.text) writeFileSync(join(folder, target.name), target.text);
    const fresh = await context.newPage();
    await fresh.goto(target.text ? pathToFileURL(join(folder, target.name)).href : target);
    await look(fresh);
    assert.equal(await fresh.locator('img[src=x]').count(), 0);
  } finally {
    await context.close();
    rmSync(folder, { recursive: true });
  }
}

export const legend = (page) => page.getByRole('region', { name: 'Colors' });

/** Opens a file with a rule active, and waits for its colors. */
export async function openColored(page, file, text, title = text) {
  await visit(page, fragmentOf(JSON.stringify({ version: 1, files: [file], rule: { text, title } })));
  await legend(page).and(page.locator('[data-start]')).waitFor();
}

export const idsOf = (scope, selector) =>
  scope.locator(selector).evaluateAll((found) => found.map((one) => one.dataset.elementId).sort());
