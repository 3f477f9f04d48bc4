// What must be true after each action of a walk.
import assert from 'node:assert/strict';
import { Checker } from '../../../package/node.js';
import { downloaded } from '../harness.js';
import { eventually } from '../stepper.js';

/** In the page: counts the calls that workers have not answered yet. */
export function countCalls() {
  const waiting = new Map();
  const { postMessage, terminate } = Worker.prototype;
  Worker.prototype.postMessage = function (request) {
    if (!waiting.has(this))
      this.addEventListener('message', ({ data }) => 'progress' in data || waiting.set(this, waiting.get(this) - 1));
    waiting.set(this, (waiting.get(this) ?? 0) + 1);
    postMessage.call(this, request);
  };
  Worker.prototype.terminate = function () {
    waiting.set(this, -Infinity);
    terminate.call(this);
  };
  window.isQuiet = () => [...waiting.values()].every((count) => count <= 0) && !document.querySelector('.busy');
}

export async function quiet(page) {
  const deadline = Date.now() + 60_000;
  for (let calm = 0; calm < 3;) {
    assert.ok(Date.now() < deadline, 'The page comes to rest.');
    await page.waitForTimeout(40);
    calm = (await page.evaluate(() => window.isQuiet())) ? calm + 1 : 0;
  }
}

/** In the page: all that a reload must bring back. */
function view() {
  const all = (selector, read) => Array.from(document.querySelectorAll(selector), read);
  return {
    files: all('header > .clip', (it) => it.textContent),
    isUnsaved: all('[data-unsaved=true]', Boolean),
    isEditing: all('.djs-palette', Boolean),
    tabs: all('[role=tab]', (it) => `${it.id} ${it.ariaSelected}`),
    // A fix is previewed for a moment, and is no part of the workspace.
    aside: all('.aside:not(:has(.fix-preview))', (it) => it.ariaLabel),
    sheet: all('.stage > .diagram .switcher select', (it) => it.value),
    drawn: all('.stage > .diagram .djs-element', (it) =>
      `${it.dataset.elementId} ${it.textContent}`.replace(/\s/g, ''),
    ).sort(),
    timeline: all('.timeline', (it) => ({ ...it.dataset })),
    tokens: all('.token', (it) => it.dataset.on).sort(),
    breakpoints: all('.diagram .breakpoint', Boolean),
    colors: all('.legend', (it) => it.dataset.start),
    verdicts: all('[data-check]', (it) => `${it.dataset.check}: ${it.dataset.verdict}`).sort(),
    rule: all('.composer textarea', (it) => it.value),
  };
}

/** In the page: what it would store if it closed now. */
function lastWords() {
  dispatchEvent(new Event('pagehide'));
  return { ...sessionStorage };
}

/** In a tab of its own, since a real reload would end the undo history and much else that the walk is after. */
async function reloadsAlike(page, stored) {
  const twin = await page.context().newPage();
  try {
    await twin.addInitScript((entries) => Object.assign(sessionStorage, entries), stored);
    await twin.goto(page.url());
    await eventually(async () => assert.deepEqual(await twin.evaluate(view), await page.evaluate(view)), undefined);
  } finally {
    await twin.close();
    await page.bringToFront();
  }
}

/** In the page: the drawn nodes and flows that the text lacks, and the tasks that it gives another name. */
function strangers(text) {
  const elements = [...new DOMParser().parseFromString(text, 'text/xml').querySelectorAll('[id]')];
  const bare = (words) => (words ?? '').replace(/[\s\u00ad-]/g, '');
  const drawn = [...document.querySelectorAll('.stage > .diagram .djs-element')];
  const fits = ({ dataset: { elementId: id }, textContent }) => {
    const alike = elements.filter((it) => it.id.trim() === id.replace(/_label$|_twin_\d+$/, ''));
    return alike.some((it) => !/task$/i.test(it.localName) || bare(it.getAttribute('name')) === bare(textContent));
  };
  return drawn.filter((it) => !fits(it)).map((it) => it.dataset.elementId);
}

const CHECKS_OF_EVERY_MODEL = ['safe', 'completes', 'ends-once', 'no-dead-activities'];

async function verdictsAreOf(page, files, options) {
  const checker = new Checker(
    files.map(({ name }) => name),
    files.map(({ bytes }) => bytes),
    options,
  );
  const { checks } = checker.report();
  checker.free();
  const shown = await page
    .locator('#panel-problems [data-check], .rule[data-check]')
    .evaluateAll((found) => found.map(({ dataset }) => [dataset.check, dataset.verdict]));
  const judged = shown.filter(([name]) => name in checks);
  const notShown = CHECKS_OF_EVERY_MODEL.filter((check) => judged.every(([name]) => name !== check));
  assert.deepEqual(notShown, []);
  assert.deepEqual(
    judged,
    judged.map(([name]) => [name, checks[name].verdict]),
  );
}

export async function keepsItsPromises(page) {
  await quiet(page);
  assert.deepEqual(
    await page
      .locator('.alerts [role=alert]', { hasText: /edit could not|be drawn|saved view|stopped/ })
      .allTextContents(),
    [],
  );
  await reloadsAlike(page, await page.evaluate(lastWords));
  const main = await downloaded(page, () => page.keyboard.press('Control+s'));
  await quiet(page);
  const [, entry] = Object.entries(await page.evaluate(lastWords)).find(([key]) => key.includes('.view.'));
  const { files, options } = JSON.parse(entry);
  const others = files
    .slice(1)
    .map(({ name, text, base64 }) => ({ name, bytes: Buffer.from(text ?? base64, base64 && 'base64') }));
  await verdictsAreOf(page, [main, ...others], options);
  if (/BPMNShape/.test(main.text) && !others.length && files[0].text && !/choreographyTask/.test(main.text))
    assert.deepEqual(await page.evaluate(strangers, main.text), []);
}
