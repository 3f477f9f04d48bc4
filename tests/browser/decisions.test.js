// DMN and form files in the page.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { root } from '../../scripts/shell.js';
import { labelled, rename, startEditing } from './editor.js';
import { choose, downloaded, open, pageTest, screenshot, tab } from './harness.js';
import { button, eventually, isAt, move } from './stepper.js';
import { copiedLink, inFreshProfile } from './views.js';

const ofLoan = (name) => ({ name, text: readFileSync(join(root, 'www/examples/loan', name), 'utf8') });
const PROCESS = ofLoan('loan-request.bpmn');
/** Rules 2 and 4 overlap at a score of 700. Rules 1 and 3 give "high", 2 and 5 "medium", and 4 "low". */
const TABLE = ofLoan('loan-risk.dmn');
const MENDED = { ...TABLE, text: TABLE.text.replace('[500..700]', '[500..700)') };

const MARKUP = '<img src=x onerror=document.title=1>';

/** The numbers of the rules that have this mark. */
const rulesAre = (page, mark, numbers) =>
  eventually(async () => (await page.locator(`tr.${mark} .rule-index`).allTextContents()).map(Number), numbers);

const says = (page, text) => page.locator('.trial').getByText(text).waitFor();
const field = (page, name) => page.getByRole('combobox', { name, exact: true });
const overlap = (page) => page.locator('.side [data-kind="decision-overlap"]');
const pin = (page) => page.locator('[data-decision-of="Rate"]');
const filesAre = (page, names) => eventually(() => page.locator('header > .clip').textContent(), names);

pageTest('a DMN file alone shows its faulty rules, and the rule that hits for typed values', async (page) => {
  await choose(page, TABLE);
  await page.getByText('1 problem found').waitFor();
  await rulesAre(page, 'faulty', [2, 4]);
  await button(page, 'Try these values').click();
  await says(page, 'UNIQUE allows only one');
  await rulesAre(page, 'matching', [2, 4]);
  assert.equal(await field(page, 'score').inputValue(), '700');
  await screenshot(page, 'decision alone');

  await button(page, 'Clear').click();
  await field(page, 'score').fill('600');
  await rulesAre(page, 'possible', [2, 3]);
  await field(page, 'amount').fill('20001');
  await says(page, 'Rule 3 hits. The result is "high".');
  await page.reload();
  await rulesAre(page, 'hit', [3]);
  await inFreshProfile(page, await copiedLink(page), (fresh) => rulesAre(fresh, 'hit', [3]));
  assert.equal(await page.getByRole('alert').count(), 0);

  await open(page, PROCESS);
  await filesAre(page, 'loan-request.bpmn, loan-risk.dmn');
  await overlap(page).waitFor();
});

pageTest('the example leads from its problem to the rules at fault', { colorScheme: 'dark' }, async (page) => {
  await page.getByRole('button', { name: 'Loan request' }).click();
  await page.locator('.problem-number[data-at="Rate"]').waitFor();
  await button(page, 'Show the table').click();
  await rulesAre(page, 'focused', [2, 4]);
  await says(page, 'UNIQUE allows only one');
  await screenshot(page, 'decision beside its process');
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run('.decisions', { resultTypes: ['violations'] }));
  const grave = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
  assert.deepEqual(
    grave.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
});

pageTest('a table that is dropped later stays through an undo, a reload, a link and a file', async (page) => {
  await open(page, PROCESS);
  await startEditing(page);
  await rename(page, 'Review', 'Ask a colleague');
  await labelled(page, 'Ask a colleague').waitFor();
  await choose(page, TABLE);
  await overlap(page).waitFor();
  await button(page, 'Undo the last change').click();
  await labelled(page, 'Review by hand').waitFor();
  await filesAre(page, 'loan-request.bpmn, loan-risk.dmn');
  await button(page, 'Redo').click();
  await labelled(page, 'Ask a colleague').waitFor();
  await button(page, 'Decisions').click();
  await rulesAre(page, 'faulty', [2, 4]);
  await page.reload();
  await rulesAre(page, 'faulty', [2, 4]);
  const isWhole = async (fresh) => {
    await rulesAre(fresh, 'faulty', [2, 4]);
    await pin(fresh).waitFor();
  };
  await inFreshProfile(page, await copiedLink(page), isWhole);
  await inFreshProfile(page, await downloaded(page, () => button(page, 'Download HTML').click()), isWhole);

  await choose(page, MENDED);
  await tab(page, 'Problems');
  await page.getByText('No problems found').waitFor();
  await filesAre(page, 'loan-request.bpmn, loan-risk.dmn');
});

pageTest('a form joins the process that shows it, and other files do not', async (page) => {
  const asking = PROCESS.text
    .replaceAll('businessRuleTask', 'userTask')
    .replace(/<zeebe:calledDecision.*>/, '<zeebe:formDefinition formId="ask" />');
  const values = [{ value: 'low' }, { value: 'high' }];
  const form = (id) => ({
    name: `${id}.form`,
    text: JSON.stringify({ id, components: [{ type: 'radio', key: 'risk', values }] }),
  });
  await open(page, { ...PROCESS, text: asking });
  await choose(page, form('other'));
  await page.getByRole('alert').getByText('This is a form').waitFor();
  await choose(page, form('ask'));
  await page.locator('[data-kind="condition-never-taken"]').waitFor();
  await page.reload();
  await page.locator('[data-kind="condition-never-taken"]').waitFor();
  await choose(page, TABLE);
  await filesAre(page, 'loan-risk.dmn');
});

pageTest('a broken table gets its place, and the process is still checked', async (page) => {
  const broken = { ...TABLE, text: TABLE.text.replace('</rule>', '</rul>') };
  await open(page, PROCESS, broken);
  await page.getByRole('alert').getByText('loan-risk.dmn was left out. At line 17').waitFor();
  await page.locator('[data-check="completes"]').waitFor();
  await choose(page, TABLE);
  await overlap(page).waitFor();
  await choose(page, broken);
  await page.getByRole('alert').getByText('Line 17').waitFor();
  await filesAre(page, 'loan-request.bpmn, loan-risk.dmn');
});

pageTest('a run narrows the rules that can have hit, and a step back widens them', async (page) => {
  await open(page, PROCESS, MENDED);
  await pin(page).click();
  await tab(page, 'Run');
  await move(page, 'Requested', 'Rate');
  await rulesAre(page, 'possible', [1, 2, 3, 4, 5]);
  await move(page, 'HowRisky_Decline');
  await rulesAre(page, 'possible', [1, 3]);
  await screenshot(page, 'decision in a run');
  await page.keyboard.press('ArrowLeft');
  await isAt(page, 2, 3);
  await rulesAre(page, 'possible', [1, 2, 3, 4, 5]);
  await move(page, 'HowRisky_Approve');
  await says(page, 'Rule 4 hits');
  await rulesAre(page, 'hit', [4]);

  await field(page, 'score').fill('1');
  await rulesAre(page, 'hit', [1]);
  await button(page, "Mark the run's rows").click();
  await rulesAre(page, 'hit', [4]);
});

pageTest('names and entries stay text, also in a table that is no valid DMN', async (page) => {
  const escaped = MARKUP.replace('<', '&lt;');
  const text = TABLE.text
    .replace('name="Loan risk"', `name="${escaped}"`)
    .replace('label="Amount"', `label="${escaped}"`)
    .replace('Too many missed payments', escaped)
    .replace('&lt; 500', escaped)
    .replace('UNIQUE', 'WHICHEVER')
    .replace('<outputEntry><text>"low"</text></outputEntry>', '');
  await choose(page, { ...TABLE, text });
  await eventually(() => page.locator('.dmn-table').getByText(MARKUP).count(), 4);
  await page.locator('.faulty-entry').getByText(MARKUP).waitFor();
  assert.equal(await page.locator('img[src=x]').count(), 0);
  assert.equal(await page.getByRole('alert').count(), 0);
});
