// The page says only what is so: about files that were dropped together, colors, data, and runs with other services.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { choose, corpus, downloaded, element, needsCorpus, open, pageTest, screenshot, tab } from './harness.js';
import { file, flows, process } from './models.js';
import { about, button, endsAs, eventually, isAt, move, verdictIs } from './stepper.js';
import { A_THEN_C, legend, MERGING, openColored } from './views.js';

const callee = process('Sub', ['start2 xor1 A and1 end2', 'xor1 B and1']);
const calling = (call) => process('caller', ['start Call end'], { Call: call });

const rule = (page) => page.getByRole('textbox', { name: 'Rule', exact: true });
const lines = (page, mark) => page.locator(`.listing .${mark}`);

pageTest('a damaged file that is called gets its error, and no verdict is given', async (page) => {
  const damaged = { ...callee, text: callee.text.replace('name="B"', 'name="B & C"') };
  await choose(page, calling('<callActivity id="Call" calledElement="Sub"/>'), damaged);
  await page
    .getByRole('alert')
    .getByText(/Line \d+, column \d+: Sub.bpmn: The XML is not well-formed/)
    .waitFor();
  assert.equal(await page.locator('[data-verdict]').count(), 0);
});

pageTest('a Camunda 8 call carries the problem inside it, and can be looked into', async (page) => {
  const extension = '<z:calledElement xmlns:z="http://camunda.org/schema/zeebe/1.0" processId="Sub"/>';
  await open(
    page,
    calling(`<callActivity id="Call"><extensionElements>${extension}</extensionElements></callActivity>`),
    callee,
  );
  await page.locator('.problem-number[data-at=Call]').first().waitFor();
  await element(page, 'Call').click({ button: 'right' });
  await button(page, 'Look inside').click();
  await element(page, 'and1').waitFor();
});

pageTest('a BPEL process is opened whatever WSDL comes with it', async (page) => {
  await choose(page, 'www/examples/bpel/shipping.wsdl', 'www/examples/bpel/freight-quote.bpel');
  await verdictIs(page, 'completes', 'violated');
  await page.locator('header').getByText('freight-quote.bpel').waitFor();
});

pageTest('a picture, an archive and a web page are told that they are no model', async (page) => {
  const strangers = [
    [{ name: 'a.png', buffer: Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1') }, /picture/],
    [{ name: 'b.zip', buffer: Buffer.from('PK\x03\x04\x14\0\0\0', 'latin1') }, /archive/],
    [{ name: 'c.bpmn', text: '<!DOCTYPE html><html><body><p>Sign in</body></html>' }, /web page|HTML/],
  ];
  for (const [stranger, words] of strangers) {
    await choose(page, stranger);
    await page.getByRole('alert').filter({ hasText: stranger.name }).getByText(words).waitFor();
  }
  await open(page, callee, strangers[0][0]);
  await page
    .getByRole('alert')
    .getByText(/a.png was left out.*picture/)
    .waitFor();
});

pageTest(
  'the peers follow a switch of the choreography, by the panel and by the diagram',
  needsCorpus,
  async (page) => {
    await open(page, join(corpus, 'choreographies/chor-js-demo/multiple.bpmn'));
    const saved = async () => (await downloaded(page, () => button(page, 'Save .bpmn').click())).text;
    await page.getByLabel('Choreography', { exact: true }).selectOption({ index: 1 });
    await button(page, 'Show the peers').click();
    const first = await saved();
    await page.getByLabel('Choreography', { exact: true }).selectOption({ index: 2 });
    assert.notEqual(await saved(), first);
    await page.getByLabel('Diagram', { exact: true }).selectOption({ index: 0 });
    await eventually(saved, first);
  },
);

pageTest('where the colors are not known, the key and the picture say so', async (page) => {
  await open(page, process('endless', ['start A xor1 and1 A', 'and1 B end', 'xor1 C end']));
  await button(page, 'Color the choices').click();
  await legend(page).getByText('Not known, so nothing is colored').waitFor();
  await tab(page, 'Share');
  const { text } = await downloaded(page, () => button(page, 'Download SVG').click());
  assert.match(text, /The colors are not known/);
  assert.doesNotMatch(text, /Will finish/);
});

pageTest('under "can happen", a run that rules it out breaks no rule', async (page) => {
  await openColored(page, MERGING, '"A" can happen');
  await legend(page).getByText('✕ Rules it out').waitFor();
  await move(page, 'start', 'Take');
  await page.locator('.moves').getByText('keeps it possible').waitFor();
  await move(page, 'xor1_B');
  await page.locator('.standing').getByText('cannot do what should be possible').waitFor();
  await screenshot(page, 'can happen');
  assert.doesNotMatch(await page.locator('main').innerText(), /breaks the rule|keeps the rule/i);
});

pageTest('the unfolded diagram closes with the rule that it is of', async (page) => {
  await open(page, MERGING);
  await tab(page, 'Rules');
  await button(page, 'Type it').click();
  await rule(page).fill(A_THEN_C);
  await button(page, 'Unfolded diagram').click();
  await page.locator('.aside .djs-shape').first().waitFor();
  await button(page, 'Clear').click();
  await page.locator('.aside').waitFor({ state: 'detached' });
});

pageTest('a cleared condition is a free choice until it is restored, and odd values are refused', async (page) => {
  const condition = '<conditionExpression>${amount &gt; 1000}</conditionExpression>';
  const xml = flows(['start xor1 A end', 'xor1 B end']).replace(
    'targetRef="A"/>',
    `targetRef="A">${condition}</sequenceFlow>`,
  );
  await open(page, file('loan', `<process id="loan">${xml}</process>`));
  await tab(page, 'Rules');
  await button(page, 'New variable').click();
  await page.getByRole('form', { name: 'Variable' }).getByLabel('Name').fill('amount');
  await page.getByLabel('Type', { exact: false }).last().selectOption('One of a list');
  for (const values of ['500, 1,000', '1-5']) {
    await page.getByLabel('Values, with commas').fill(values);
    await button(page, 'Save variable').click();
    await page.getByRole('alert').getByText(values.replace('500, ', '')).waitFor();
  }
  await page.getByLabel('Values, with commas').fill('500, 1000');
  await button(page, 'Save variable').click();
  await verdictIs(page, 'no-dead-activities', 'violated');
  await page.getByText('Conditions', { exact: true }).click();
  await page.getByLabel('To A').fill('');
  await page.keyboard.press('Enter');
  await verdictIs(page, 'no-dead-activities', 'holds');
  await page.reload();
  await page.getByText('Conditions', { exact: true }).click();
  await button(page, 'Restore').scrollIntoViewIfNeeded();
  await screenshot(page, 'cleared condition');
  await button(page, 'Restore').click();
  await verdictIs(page, 'no-dead-activities', 'violated');
  assert.equal(await page.getByLabel('To A').inputValue(), '${amount > 1000}');
});

pageTest('a rule about one of two tasks of one name says which, and shows no id', async (page) => {
  const given = Object.fromEntries(['Task_1', 'Task_2'].map((id) => [id, `<task id="${id}" name="Check"/>`]));
  await open(page, process('twice', ['start Pack Task_1 xor1 end', 'xor1 Bill Task_2 end'], given));
  await tab(page, 'Rules');
  await page.getByLabel('What must hold').selectOption('always eventually happens');
  await button(page, 'Pick a task').click();
  await element(page, 'Task_2').click();
  await page.getByText('Check (after Bill) does not happen in it.').waitFor();
  await button(page, 'Save rule').click();
  await page.getByRole('heading', { name: 'Check (after Bill) always eventually happens' }).nth(1).waitFor();
  await screenshot(page, 'two of one name');
  await button(page, 'Show me how').last().click();
  await endsAs(page, 'finished');
  assert.doesNotMatch(await page.locator('main').innerText(), /Task_2/);
});

pageTest('the BPEL listing marks the problem, and follows the run and its fault', async (page) => {
  await open(page, 'www/examples/bpel/freight-quote.bpel');
  await verdictIs(page, 'completes', 'violated');
  await tab(page, 'Source');
  await lines(page, 'faulty').first().waitFor();
  await button(page, 'Run to the next choice').click();
  await lines(page, 'current').first().waitFor();
  await tab(page, 'Problems');
  await button(page, 'Show me how').first().click();
  await tab(page, 'Source');
  await lines(page, 'faulty').first().waitFor();
  await screenshot(page, 'bpel at fault');
  await button(page, 'Reset').click();
  await isAt(page, 0);
  assert.equal(await lines(page, 'current').count(), 0);
  for (let step = 0; step < 2; step++) await button(page, 'Step').click();
  await lines(page, 'current').getByText('<receive').waitFor();
});

pageTest('a run that a new service gets stuck offers no moves of the baseline alone', async (page) => {
  await page.getByRole('button', { name: /Smart home/ }).click();
  await button(page, 'Show it in the baseline').click();
  await endsAs(page, 'excerpt');
  await page.reload();
  await endsAs(page, 'excerpt');
  await screenshot(page, 'admission run');
  assert.equal(await page.locator('.move, .moves, [data-safety]').count(), 0);
  await (await about(page, 'Ask')).waitFor();
  await button(page, 'Go on without the others').click();
  await page.locator('.move').first().waitFor();
});
