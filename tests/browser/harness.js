// Serves dist/ from a sub-path and drives it in Chromium, or with FAULTLINE_BROWSER=firefox in stock Firefox over
// WebDriver BiDi. Every test fails on a page error, a breach of the content security policy, or a call to another host.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { chromium, firefox } from 'playwright-core';
import { serve } from '../../package/server.js';
import { findChromium, findFirefox } from '../../scripts/setup.js';
import { root } from '../../scripts/shell.js';

export const BASE = '/some/folder/';

/** The folder of outside test files. */
export const corpus = process.env.FAULTLINE_CORPUS && resolve(root, process.env.FAULTLINE_CORPUS);

/** The options of a test that reads the corpus. */
export const needsCorpus = { lacks: !corpus && 'FAULTLINE_CORPUS is not set' };

export const isFirefox = process.env.FAULTLINE_BROWSER === 'firefox';

/** Firefox lets no test read the clipboard. */
export const needsClipboard = {
  permissions: ['clipboard-read', 'clipboard-write'],
  skip: isFirefox && 'Firefox has no permission to read the clipboard',
};

/** For a test that emulates touch or reduced motion. */
export const needsEmulation = { skip: isFirefox && 'Playwright cannot emulate this in Firefox' };

/** Headless Firefox claims to have no mouse (6 is a fine pointer that hovers), and its list of downloads takes the focus. */
const firefoxUserPrefs = {
  'ui.primaryPointerCapabilities': 6,
  'ui.allPointerCapabilities': 6,
  'browser.download.alwaysOpenPanel': false,
};

let browser;
let server;
let downloadsPath;

before(async () => {
  server = await serve(0, BASE);
  downloadsPath = mkdtempSync(join(tmpdir(), 'faultline-'));
  browser = isFirefox
    ? await firefox.launch({ channel: 'moz-firefox', executablePath: findFirefox(), downloadsPath, firefoxUserPrefs })
    : await chromium.launch({ executablePath: findChromium() });
});

after(async () => {
  await browser?.close();
  server.close();
  rmSync(downloadsPath, { recursive: true, force: true });
});

/** Firefox reports its own remarks, such as on a fetch that a reload has ended, as errors without a place in the code. */
export const isFault = ({ stack }) => !isFirefox || !stack.endsWith('\nundefined') || /Security-Policy/.test(stack);

/**
 * A test on a fresh start page. The option `skip` says why it cannot run in this browser. `lacks` says what the machine
 * is missing, which skips it too, or fails it if FAULTLINE_NO_SKIPS is set. The others are those of a Playwright context.
 */
export function pageTest(name, ...rest) {
  const [{ skip, lacks, ...options }, body] = rest.length > 1 ? rest : [{}, ...rest];
  test(name, { skip: skip || (!process.env.FAULTLINE_NO_SKIPS && lacks) }, async (t) => {
    if (lacks) assert.fail(`${lacks}, and FAULTLINE_NO_SKIPS is set.`);
    const origin = `http://127.0.0.1:${server.address().port}`;
    const context = await browser.newContext({
      viewport: { width: 1360, height: 820 },
      serviceWorkers: 'block',
      ...options,
    });
    context.setDefaultTimeout(15_000);
    const faults = [];
    context.on('weberror', (event) => isFault(event.error()) && faults.push(event.error().stack));
    context.on('request', (request) => {
      if (/^(http|ws)/.test(request.url()) && !request.url().startsWith('http://127.0.0.1:'))
        faults.push(`Called ${request.url()}`);
    });
    context.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    const page = await context.newPage();
    try {
      await page.goto(origin + BASE);
      await body(page, t);
      assert.deepEqual(faults, []);
    } catch (error) {
      faults.forEach((fault) => t.diagnostic(fault));
      await screenshot(context.pages()[0], `failed ${name}`).catch(() => t.diagnostic('There is no screenshot.'));
      throw error;
    } finally {
      await context.close();
    }
  });
}

/** Saves a picture in test-results/. */
export async function screenshot(page, name) {
  mkdirSync(join(root, 'test-results'), { recursive: true });
  await page.screenshot({ path: join(root, 'test-results', `${name.replace(/\W+/g, '-').slice(0, 80)}.png`) });
}

/** A file is `{ name, text }`, `{ name, buffer }`, or a path from the top of the repository. */
export function fileOf(file) {
  const { name, text, buffer } =
    typeof file === 'string' ? { name: basename(file), buffer: readFileSync(resolve(root, file)) } : file;
  return { name, mimeType: 'application/octet-stream', buffer: buffer ?? Buffer.from(text) };
}

/** Picks files, as in the file dialog. */
export async function choose(page, ...files) {
  await page.locator('input[type=file]').first().setInputFiles(files.map(fileOf));
}

/** Picks files and waits until they are drawn. */
export async function open(page, ...files) {
  await choose(page, ...files);
  await page.locator('header').getByText(fileOf(files[0]).name).waitFor();
  await page.locator('.djs-shape').first().waitFor({ state: 'attached' });
}

export const tab = (page, name) => page.getByRole('tab', { name }).click();

/** With real keys, since in Firefox `fill` adds to a number and sends no change. */
export async function retype(field, text) {
  await field.press('Control+a');
  await field.pressSequentially(text);
  await field.press('Enter');
}

/** An element of the main diagram. */
export const element = (page, id) => page.locator(`.stage > .diagram .djs-element[data-element-id="${id}"]`);

/** Clicks a control that asks for files, and picks these. */
export async function pick(page, control, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles(files.map(fileOf));
}

/** Another tab of the same profile, on the start page. */
export async function newTab(page) {
  const other = await page.context().newPage();
  await other.goto(page.url().replace(/#.*/, ''));
  return other;
}

/** Firefox takes each click that Playwright sends for a first one, so there the second is made up. */
export async function doubleClick(target, options) {
  if (!isFirefox) return target.dblclick(options);
  await target.hover();
  const { x, y, width, height } = await target.boundingBox();
  await target.click();
  await target.page().evaluate(
    ([clientX, clientY]) => {
      const hit = document.elementFromPoint(clientX, clientY);
      for (const type of ['click', 'dblclick'])
        hit.dispatchEvent(new MouseEvent(type, { clientX, clientY, detail: 2, bubbles: true }));
    },
    [x + width / 2, y + height / 2],
  );
}

/** Firefox gives the download of a blob no id, without which Playwright misses it. So this watches the folder. */
async function downloadedByFirefox(act) {
  for (const name of readdirSync(downloadsPath)) rmSync(join(downloadsPath, name));
  await act();
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await setTimeout(50)) {
    const [name, unfinished] = readdirSync(downloadsPath);
    const path = name && !unfinished && !name.endsWith('.part') && join(downloadsPath, name);
    if (path && statSync(path, { throwIfNoEntry: false })?.size) return { name, path };
  }
  assert.fail('Nothing was downloaded.');
}

async function downloadedByChromium(page, act) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  return { name: download.suggestedFilename(), path: await download.path() };
}

/** Does something that starts a download, and returns the file. */
export async function downloaded(page, act) {
  const { name, path } = await (isFirefox ? downloadedByFirefox(act) : downloadedByChromium(page, act));
  const bytes = readFileSync(path);
  return { name, bytes, text: bytes.toString() };
}
