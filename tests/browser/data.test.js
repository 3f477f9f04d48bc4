import assert from 'node:assert/strict';
import { element, open, pageTest, retype, screenshot, tab } from './harness.js';
import { example, file, flows } from './models.js';
import { button, verdictIs } from './stepper.js';

const conditions = { xor1_Approve: '${amount &gt; 1000}', xor1_xor2: '${amount &lt;= 1000}' };

const loan = file(
  'loan',
  `<process id="loan">${flows(['start Quote xor1 Approve xor2 Pay end', 'xor1 xor2']).replace(
    /(<sequenceFlow id="(xor1_\w+)"[^/]*)\/>/g,
    (_, tag, id) => `${tag}><conditionExpression>${conditions[id]}</conditionExpression></sequenceFlow>`,
  )}</process>`,
);

pageTest('a suggested variable guides the gateway, and rules can mention it', async (page) => {
  await open(page, loan);
  await tab(page, 'Rules');
  await button(page, 'Type it').click();
  await page.getByRole('textbox', { name: 'Rule', exact: true }).fill('|amount > 1000| is followed by Approve');
  assert.match(await page.getByRole('alert').innerText(), /No variable "amount"/);
  await screenshot(page, 'data suggestion');
  await button(page, 'Add amount').click();
  await verdictIs(page, 'property', 'holds');

  await page.getByText('Conditions', { exact: true }).click();
  const fields = page.getByRole('group', { name: 'xor1' }).getByRole('textbox');
  await retype(fields.first(), 'amount <');
  await page.getByText('Stays a free choice').waitFor();
  await retype(fields.first(), 'amount > 2000');
  await retype(fields.last(), 'amount <= 2000');
  await verdictIs(page, 'property', 'violated');
  await screenshot(page, 'data conditions');
});

pageTest('a variable is declared in the form, and a wrong one is refused without losing it', async (page) => {
  await open(page, loan);
  await tab(page, 'Rules');
  await button(page, 'New variable').click();
  const form = page.getByRole('form', { name: 'Variable' });
  await form.getByLabel('Name').fill('amount');
  await form.getByLabel('Type').selectOption('One of a list');
  await form.getByLabel('Values, with commas').fill('0, 500, 5000');
  await form.getByLabel('First value').fill('7');
  await button(page, 'Pick a task that sets it').click();
  await element(page, 'Quote').click();
  await form.getByLabel('Values set by Quote').fill('500');
  await button(page, 'Save variable').click();
  assert.match(await form.getByRole('alert').innerText(), /7 is no value of amount/);
  await screenshot(page, 'data form');
  await form.getByLabel('First value').fill('0');
  await button(page, 'Save variable').click();
  await verdictIs(page, 'no-dead-activities', 'violated');
  await tab(page, 'Run');
  assert.match(await page.locator('.variables').innerText(), /amount is 0/);
});

const disagreeing = file(
  'deal',
  `<collaboration id="deal">
    <participant id="Shop" name="Shop" processRef="selling"/><participant id="Buyer" name="Buyer" processRef="buying"/>
    <messageFlow id="goods" sourceRef="Ship" targetRef="Unpack"/><messageFlow id="no" sourceRef="Refuse" targetRef="Sigh"/>
  </collaboration>
  <process id="selling">${flows(['start1 xor1 Ship end1', 'xor1 Refuse end1'])}</process>
  <process id="buying">${flows(['start2 xor2 Sigh end2', 'xor2 Unpack end2'])}</process>`,
);

pageTest('one click ties two choices, and deleting the variable frees them again', async (page) => {
  await open(page, disagreeing);
  await verdictIs(page, 'completes', 'violated');
  await tab(page, 'Rules');
  await button(page, 'Tie them').click();
  await verdictIs(page, 'completes', 'holds');
  await page.getByRole('button', { name: /^Delete xor/ }).click();
  await verdictIs(page, 'completes', 'violated');
  await tab(page, 'Problems');
  await button(page, 'They always agree').first().click();
  await verdictIs(page, 'completes', 'holds');
});

pageTest('the medicine records break one of their three privacy rules', { colorScheme: 'dark' }, async (page) => {
  await open(page, example('medicine-records'));
  await tab(page, 'Rules');
  await verdictIs(page, 'rule: A covered entity never gets an empty record', 'holds');
  await verdictIs(page, 'rule: A patient gets no restricted data', 'violated');
  await verdictIs(page, 'rule: The doctor comes to meet all requirements', 'holds');
  await page.locator('.rule.active').getByText('requestor is 1').waitFor();
  await screenshot(page, 'rules medicine records');
});
