import assert from 'node:assert/strict';
import { downloaded, element, open, pageTest, screenshot, tab } from './harness.js';
import { example, process } from './models.js';
import { button, eventually, isAt, verdictIs } from './stepper.js';

const order = process('order', ['start Order xor1 Pay Ship end', 'xor1 Ship'], {
  Ship: '<task id="Ship" name="Ship the &quot;goods&quot;"/>',
});

const editor = (page) => page.getByRole('textbox', { name: 'Rule', exact: true });
const verdict = (page) => page.locator('[data-check=property]');

async function start(page, model = order) {
  await open(page, model);
  await tab(page, 'Rules');
}

async function pick(page, id) {
  await page.locator('.picker').waitFor();
  await element(page, id).click();
}

async function type(page, text) {
  await button(page, 'Type it').click();
  await editor(page).fill(text);
}

pageTest('a sentence is filled in by clicking the diagram, and its counterexample is played', async (page) => {
  await start(page);
  await screenshot(page, 'rules empty');
  await page.getByLabel('What must hold').selectOption('happens only after');
  await button(page, 'Pick a task').click();
  await pick(page, 'Ship');
  await page.getByRole('combobox', { name: 'Pick the other task' }).waitFor();
  await pick(page, 'Pay');
  await verdictIs(page, 'property', 'violated');
  await page.getByText('Show the formula').click();
  assert.equal(await page.locator('.translation').innerText(), '(!"Ship the \\"goods\\"" W "Pay")');
  await screenshot(page, 'rules sentence');
  await verdict(page).getByRole('button', { name: 'Show me how' }).click();
  await isAt(page, 4);
});

pageTest('a scope narrows a sentence, and a pass that leaves runs out says so', async (page) => {
  await start(page);
  await button(page, 'Pick a task').click();
  await pick(page, 'Ship');
  await verdictIs(page, 'property', 'violated');
  await page.getByLabel('Where in the run').selectOption('before');
  await page.locator('.blank').click();
  await pick(page, 'Pay');
  await verdictIs(page, 'property', 'holds');
  assert.match(await verdict(page).innerText(), /fails in runs where Pay never comes/);
  await button(page, 'Type it').click();
  assert.equal(await editor(page).inputValue(), '"Ship the \\"goods\\"" never happens before "Pay"');
});

pageTest('the editor underlines a typo, keeps the text and completes names', async (page) => {
  await start(page);
  await type(page, '[ true* .\n  "Pai" . true* ] false');
  const alert = page.getByRole('alert');
  assert.match(await alert.innerText(), /^Line 2, column 3: .*Did you mean "Pay"\?/);
  assert.equal(await page.locator('.editor mark').innerText(), '"Pai"');
  await screenshot(page, 'rules typo');

  await editor(page).fill('');
  await editor(page).pressSequentially('[] ("Pay" -> <> "goo');
  await page.getByRole('option', { name: /Ship the/ }).waitFor();
  await screenshot(page, 'rules completion');
  await page.keyboard.press('Enter');
  await page.keyboard.type(')');
  assert.equal(await editor(page).inputValue(), '[] ("Pay" -> <> "Ship the \\"goods\\"")');
  await verdictIs(page, 'property', 'holds');
  assert.equal(await alert.count(), 0);
});

pageTest('the deepest formula is read, and a deeper one is refused', async (page) => {
  await start(page);
  await type(page, `${'X ('.repeat(98)}!Pay${')'.repeat(98)}`);
  await verdictIs(page, 'property', 'holds');
  await editor(page).fill(`a = ${'X '.repeat(195)}Pay\nb = ${'X '.repeat(195)}a`);
  await verdictIs(page, 'property', 'violated');
  await editor(page).fill('('.repeat(50_000));
  assert.match(await page.getByRole('alert').innerText(), /nested too deeply/);
});

pageTest('a saved rule travels in the file, can be edited, and leaves no trace when deleted', async (page) => {
  await start(page);
  await type(page, 'Pay never happens');
  await page.getByLabel('Name of the rule').fill('No <money>');
  await button(page, 'Save rule').click();
  await verdictIs(page, 'rule: No <money>', 'violated');
  const saved = await downloaded(page, () => button(page, 'Save').click());

  await start(page, { name: 'saved.bpmn', text: saved.text });
  await verdictIs(page, 'rule: No <money>', 'violated');
  await button(page, 'Edit the rule').click();
  await page.getByLabel('What must hold').selectOption('happens at most');
  await button(page, 'Save rule').click();
  await verdictIs(page, 'rule: No <money>', 'holds');
  await button(page, 'Delete the rule').click();
  await button(page, 'Undo the last change').click();
  await verdictIs(page, 'rule: No <money>', 'holds');
  await button(page, 'Delete the rule').click();
  assert.equal((await downloaded(page, () => button(page, 'Save').click())).text, order.text);
});

pageTest('a rule that was not downloaded outlives another file and a reload', async (page) => {
  await start(page);
  await type(page, '"Pay" never happens');
  await page.getByLabel('Name of the rule').fill('Free');
  await button(page, 'Save rule').click();
  await page.locator('[data-unsaved=true]').waitFor();
  await open(page, process('other', ['start A end']));
  await page.getByText('kept under Unsaved').waitFor();
  await page.reload();
  await page.locator('header').getByText('other.bpmn').waitFor();
  await button(page, 'Unsaved 1').click();
  await screenshot(page, 'rules draft');
  await button(page, 'Go on with it').click();
  await verdictIs(page, 'rule: Free', 'violated');
  await page.locator('[data-unsaved=true]').waitFor();
});

pageTest('a retry loop breaks a rule only if unfair runs count, and is then played as a loop', async (page) => {
  await start(page, process('spin', ['start Order xor1 Ship end', 'xor1 Wait xor1']));
  await type(page, 'Order is followed by Ship');
  await verdictIs(page, 'property', 'holds');
  await page.getByLabel('unfair').check();
  await verdict(page).getByRole('button', { name: 'Show me how' }).click();
  await page
    .getByText(/circles through .* forever/)
    .locator('visible=true')
    .waitFor();
  await screenshot(page, 'rules lasso');
});

pageTest('a chart is clicked together, with a frame and a constraint, and shown as an automaton', async (page) => {
  await start(page, example('close-air-support'));
  await verdictIs(page, 'rule: Fire is authorized only after both descriptions', 'violated');
  await verdictIs(page, 'rule: Every request is answered', 'holds');
  await screenshot(page, 'rules air support');
  await button(page, 'New rule').click();
  await button(page, 'Chart').click();
  const add = async (index, id) => {
    const added = page.getByLabel('At once (strict)').nth(await page.getByLabel('At once (strict)').count());
    await button(page, 'Add a message').nth(index).click();
    await pick(page, id);
    await added.waitFor();
  };
  await add(0, 'Request');
  await page.getByLabel('Add a frame').selectOption('In any order (par)');
  await add(0, 'Situation');
  await add(1, 'Target');
  await verdictIs(page, 'property', 'holds');
  await page.getByLabel('Add a constraint').last().selectOption('Not before it');
  await pick(page, 'Authorize');
  await page.getByLabel('Add a constraint').nth(1).selectOption('Not before it');
  await pick(page, 'Authorize');
  await verdictIs(page, 'property', 'violated');
  await page.locator('.rule-chart').scrollIntoViewIfNeeded();
  await screenshot(page, 'rules chart');

  await page.getByText('Show as a GPSL automaton').click();
  await type(page, await page.locator('.translation').innerText());
  await verdictIs(page, 'property', 'violated');
});

pageTest('a chart can start from the run in the stepper', async (page) => {
  await start(page, example('close-air-support'));
  await button(page, 'Show me how').last().click();
  await page.getByRole('tab', { name: 'Run', selected: true }).waitFor();
  await tab(page, 'Rules');
  await button(page, 'New rule').click();
  await button(page, 'Chart').click();
  await page.getByLabel('Start from a scenario').selectOption('The run in the stepper');
  const labels = () => page.locator('.rule-chart text:not(.party)').allTextContents();
  await eventually(labels, ['e: Support request', 'r: Clearance']);
  await verdictIs(page, 'property', 'holds');
  await screenshot(page, 'rules chart from run');
});
