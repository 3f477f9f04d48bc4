import assert from 'node:assert/strict';
import { downloaded, element, fileOf, open, pageTest, retype, screenshot, tab } from './harness.js';

const OFFICE = 'www/examples/ticket-office.bpmn';
const RENTAL = 'www/examples/car-rental.bpmn';

const verdict = (page, check, value) =>
  page.locator(`#panel-partners [data-check="${check}"][data-verdict="${value}"]`).waitFor();
const press = (page, name) => page.getByRole('button', { name }).click();
const move = (page, text) => page.locator('.offer', { hasText: text });

async function partners(page, file) {
  await open(page, file);
  await tab(page, 'Partners');
}

pageTest('a partner fills the black box, and the whole diagram then passes its checks', async (page) => {
  await partners(page, OFFICE);
  await verdict(page, 'controllable', 'holds');
  await press(page, 'Fill the black box');
  await page.locator('.aside').getByText('Send Request').waitFor();
  await screenshot(page, 'service filled');
  await press(page, 'Open and check');
  await page.locator('header').getByText('ticket-office-with-partner.bpmn').waitFor();
  await page.getByText('No problems found').waitFor();
  await tab(page, 'Partners');
  await verdict(page, 'drawn-partner-matches', 'holds');
  await screenshot(page, 'service drawn partner');
});

pageTest('the guideline is drawn and saved, and its file judges a partner', async (page) => {
  await partners(page, OFFICE);
  await press(page, 'Operating guideline');
  await page.locator('.service-graph .arrow', { hasText: '!Request' }).waitFor();
  await screenshot(page, 'service guideline');
  const saved = await downloaded(page, () => page.getByLabel('Save as').selectOption('wendy'));
  assert.match(saved.text, /No_thanks -> \d+/);

  await open(page, saved);
  await verdict(page, 'no-false-nodes', 'holds');
  const text = `PLACE INTERNAL p, q; INPUT; OUTPUT Payment; INITIALMARKING p; FINALMARKING q;
    TRANSITION pay CONSUME p; PRODUCE q, Payment;`;
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, "Check a partner's file")]);
  await chooser.setFiles(fileOf({ name: 'hasty.owfn', text }));
  await verdict(page, 'matches', 'violated');
  await page.locator('.service-run').getByText('Payment').waitFor();
  await screenshot(page, 'service matching');
});

pageTest('a service without a partner is explained on its diagram, and so is each false node', async (page) => {
  await partners(page, RENTAL);
  await verdict(page, 'controllable', 'violated');
  await element(page, 'Risk').and(page.locator('.service-cause')).waitFor();
  await press(page, 'False nodes');
  await page.getByRole('button', { name: 'False node 0' }).click();
  await page.getByText('Node 0 is false.').waitFor();
  await screenshot(page, 'service false nodes');
  await page.locator('[data-check="controllable"]').getByRole('button', { name: 'Show me how' }).click();
  await move(page, 'High risk?').first().waitFor();
});

pageTest('the stepper shows which messages are safe while the user plays the partner', async (page) => {
  await partners(page, OFFICE);
  await press(page, 'Play the partner');
  const listed = (safety) => page.locator(`[data-safety="${safety}"]`);
  await move(page, 'safe to send').waitFor();
  assert.deepEqual(await listed('safe').allInnerTexts(), ['Request']);
  for (const text of ['Request', 'takes yes', 'Offer']) await move(page, text).click();
  await listed('safe').getByText('Payment').waitFor();
  assert.match(await listed('unsafe').innerText(), /^Request/);
  await screenshot(page, 'service safe messages');
});

pageTest('a change of the bound or the goal is judged anew', async (page) => {
  const text = `PLACE INTERNAL p, q; INPUT; OUTPUT note; INITIALMARKING p; FINALMARKING;
    TRANSITION tell CONSUME p; PRODUCE q, note:2;  TRANSITION spin CONSUME q; PRODUCE q;`;
  await partners(page, { name: 'twice.owfn', text });
  await verdict(page, 'controllable', 'violated');
  await page.getByText('Goal and message bound').click();
  await retype(page.getByLabel('Message bound'), '2');
  await verdict(page, 'controllable', 'holds');
  await page.getByLabel('Goal').selectOption('terminating');
  await verdict(page, 'controllable', 'violated');
});
