// Choreographies in the page: their drawing, the Peers tab, and the Compare tab.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  corpus,
  downloaded,
  element,
  fileOf,
  needsCorpus,
  open,
  pageTest,
  retype,
  screenshot,
  tab,
} from './harness.js';
import { example, process as drawn } from './models.js';

const [FIRST, REVISED] = ['e-booking', 'e-booking-revised'].map(example);

const button = (page, name) => page.getByRole('button', { name, exact: true }).filter({ visible: true }).first();
const verdict = (page, check, expected) =>
  page.locator(`[data-check="${check}"][data-verdict="${expected}"]`).waitFor();
const marked = (page, id, mark) =>
  element(page, id)
    .and(page.locator(`.${mark}`))
    .waitFor();

async function pick(page, name, file) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
  await chooser.setFiles(fileOf(file));
}

pageTest('e-booking is drawn with bands, explained, and repaired', async (page) => {
  await open(page, FIRST);
  assert.deepEqual(await element(page, 'Search').locator('.band').allTextContents(), ['cl', 'bs']);
  assert.deepEqual(await element(page, 'Search').locator('.initiating').allTextContents(), ['cl']);
  assert.equal(await element(page, 'Search').locator('.envelope').count(), 2);
  await verdict(page, 'sync', 'violated');
  await verdict(page, 'async', 'violated');
  await page.getByText('bs can send store before cl has sent pay, because nothing tells bs that it has.').waitFor();
  await marked(page, 'Store', 'peer-fault');
  await marked(page, 'Pay', 'peer-cause');
  assert.equal(await page.locator('.pin [data-at=Store]').textContent(), '5');

  await button(page, 'Show me how').click();
  const sent = await page.locator('.mail-chart .sent > text').allTextContents();
  assert.deepEqual(sent, ['1. connect', '2. request', '3. reply', '4. book', '5. store']);
  assert.equal(await page.locator('.mail-chart .forbidden .mailbox').textContent(), 'store');
  // The names stand above their lifelines only if both parts of the chart have one scale.
  const [heads, rows] = await page
    .locator('.mail-chart .chart > svg')
    .evaluateAll((parts) => parts.map((part) => part.getScreenCTM().a.toFixed(2)));
  assert.equal(heads, rows);
  await button(page, 'Preview').waitFor();
  await screenshot(page, 'choreography explained');

  await button(page, 'Preview').click();
  await page.locator('.aside .peer-added').getByText('ready for store').first().waitFor();
  await screenshot(page, 'choreography repair');
  const saved = await downloaded(page, () => button(page, 'Save').click());
  assert.match(saved.text, /choreographyTask [^>]*name="ready for store"/);
  await button(page, 'Apply').click();
  await verdict(page, 'async', 'holds');
  await page.getByText('This holds for all mailbox sizes.').waitFor();
  await retype(page.getByLabel('Mailbox size'), '1');
  await page.getByText('checked only up to mailbox size 1').waitFor();
  await screenshot(page, 'choreography realizable');
});

pageTest('the peers can be saved, checked against a choreography, and stepped', async (page) => {
  await open(page, FIRST);
  const bank = await downloaded(page, () => page.locator('[data-peer=bk]').getByRole('button').click());
  assert.equal(bank.text, 'des (0, 1, 2)\n(0, "cl_bk_pay", 1)\n');
  await button(page, 'Show the peers').click();
  await page.locator('.aside').getByText('Send store').waitFor();
  await screenshot(page, 'choreography peers');
  const peers = await downloaded(page, () => button(page, 'Save .bpmn').click());

  await pick(page, 'Check a collaboration…', peers);
  await verdict(page, 'compare', 'violated');
  await page.getByText('the collaboration can send bs_db_store, and the choreography cannot').waitFor();
  await page.getByText('The pools can always finish').waitFor();
  await screenshot(page, 'conformance');
  await page.getByLabel('What to compare').selectOption('no-less');
  await verdict(page, 'compare', 'holds');

  await tab(page, 'Peers');
  await button(page, 'Show the peers').click();
  await button(page, 'Open and step').click();
  await page.locator('header').getByText('e-booking-peers.bpmn').waitFor();
  await tab(page, 'Problems');
  await verdict(page, 'completes', 'holds');
});

pageTest('a choreography has the checks, the saved rule, the stepper and the report of a process', async (page) => {
  await open(page, FIRST);
  await button(page, 'Step through it').click();
  await marked(page, 'Book', 'is-enabled');
  await screenshot(page, 'choreography stepped');
  await tab(page, 'Problems');
  await verdict(page, 'completes', 'holds');
  await tab(page, 'Rules');
  await page.locator('#panel-rules [data-verdict=holds]').first().waitFor();
  await tab(page, 'Share');
  const report = await downloaded(page, () => button(page, 'Download report').click());
  assert.match(report.text, /Not realizable with mailboxes/);
});

pageTest('a difference between two versions can be hidden, or stepped in the version that has it', async (page) => {
  await open(page, FIRST);
  await button(page, 'Compare').click();
  await pick(page, 'Choose a file…', { ...REVISED, text: REVISED.text.replace('name="abort"', 'name="cancel"') });
  await page.getByText('the new version can do cl_bs_cancel').waitFor();
  await screenshot(page, 'compare');
  await page.getByLabel('cl_bs_abort').selectOption({ label: 'Is now cl_bs_cancel' });
  await page.getByText('the new version can do bs_db_store').waitFor();
  await page.locator('.aside [data-element-id=Store].differs').waitFor();

  await button(page, 'Show me how').click();
  await page.locator('header').getByText(REVISED.name).waitFor();
  await marked(page, 'Store', 'culprit');
  await screenshot(page, 'compare stepped');
  await tab(page, 'Compare');
  await page.getByText('On both sides').click();
  await page.getByLabel('bs_db_store').selectOption({ label: 'Hide' });
  await verdict(page, 'compare', 'holds');
});

// With FAULTLINE_EVERY=1, all of them.
pageTest('the choreographies of three editors are drawn with their bands', needsCorpus, async (page) => {
  const folder = join(corpus, 'choreographies');
  const listed = [
    'chor-js/AllChoreoTypes.bpmn',
    'chorevolution/cdOrderProcessor.bpmn',
    'chorevolution/test_16.bpmn',
    'verchor/online_shopping_v1.bpmn',
  ];
  const all = readdirSync(folder, { recursive: true }).filter((name) =>
    /^(?!.*(malformed|xor-skip)).*bpmn$/.test(name),
  );
  for (const name of process.env.FAULTLINE_EVERY === '1' ? all : listed) {
    const text = readFileSync(join(folder, name), 'utf8');
    await open(page, { name, text });
    const missing = () =>
      page.evaluate((text) => {
        const first = new DOMParser().parseFromString(text, 'application/xml').querySelector('choreography');
        const bands = (task) => document.querySelectorAll(`.stage [data-element-id="${task.id}"] .band`).length;
        const tasks = [...first.children].filter(({ localName }) => localName === 'choreographyTask');
        return tasks
          .filter((task) => bands(task) !== task.querySelectorAll('participantRef').length)
          .map(({ id }) => id);
      }, text);
    await page.locator('[data-check=async]:not([data-verdict=unknown])').waitFor();
    assert.deepEqual([await missing(), await page.getByRole('alert').count()], [[], 0], name);
  }
});

pageTest('two spellings of a name are not hidden as one-sided, and a renaming survives a swap', async (page) => {
  await open(page, drawn('v1', ['start Take Check Ship_goods Bill end']));
  await button(page, 'Compare').click();
  await pick(page, 'Choose a file…', drawn('v2', ['start Take Ship_Goods Check Survey end']));
  await button(page, 'Hide these').click();
  await page.getByText('Hidden:').waitFor({ state: 'attached' });
  await verdict(page, 'compare', 'violated');

  await button(page, 'Stop comparing').click();
  await pick(page, 'Choose a file…', drawn('v3', ['start Take Check Ship_Goods Invoice end']));
  await page.getByLabel('Bill').selectOption({ label: 'Is now Invoice' });
  await verdict(page, 'compare', 'holds');
  await button(page, 'Swap old and new').click();
  await page.getByRole('option', { name: 'Was Invoice', selected: true }).waitFor({ state: 'attached' });
  await verdict(page, 'compare', 'holds');
  await screenshot(page, 'compare swapped');
});

pageTest('saved peers open with their mailboxes, and conform', async (page) => {
  await open(page, REVISED);
  await button(page, 'Show the peers').click();
  const { text } = await downloaded(page, () => button(page, 'Save .bpmn').click());
  await pick(page, 'Check a collaboration…', { name: 'peers.bpmn', text });
  await verdict(page, 'compare', 'holds');
  await page.getByRole('tabpanel', { name: 'Compare' }).getByText('Every message is received').waitFor();
  await page.getByText('network: inbox').first().waitFor({ state: 'attached' });
  await open(page, { name: 'peers.bpmn', text });
  await verdict(page, 'completes', 'holds');
  await page.getByText('network: inbox').first().waitFor({ state: 'attached' });
});
