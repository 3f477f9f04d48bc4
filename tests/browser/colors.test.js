import assert from 'node:assert/strict';
import { join } from 'node:path';
import { corpus, downloaded, element, needsCorpus, open, pageTest, screenshot, tab } from './harness.js';
import { example, process, times } from './models.js';
import { button, endsAs, eventually, isAt, markedAre, move, tokensAre, verdictIs } from './stepper.js';
import { A_THEN_C, idsOf, legend, MERGING, openColored } from './views.js';

const sign = (page, mark, id) => page.locator(`.stage > .diagram [data-sign="${mark}"][data-at="${id}"]`);

pageTest('a rule colors the diagram, with a sign on each color and the faulty choice explained', async (page) => {
  await openColored(page, MERGING, A_THEN_C);
  await markedAre(page, 'colored-red', ['A', 'A_xor2', 'xor1_A']);
  await markedAre(page, 'colored-green', ['B', 'B_xor2', 'xor1_B']);
  for (const [mark, id] of Object.entries({ red: 'A', green: 'B', mixed: 'C', faulty: 'xor1' }))
    await sign(page, mark, id).waitFor();
  await legend(page).getByText('Taking the way to A at xor1 breaks the rule for good').waitFor();
  await screenshot(page, 'colors of a rule');
  await button(page, 'Switch the colors off').click();
  await markedAre(page, 'colored-red', []);
});

pageTest('a mixed task shows a run of each color, and a run is shortened to its deciding steps', async (page) => {
  await openColored(page, MERGING, A_THEN_C);
  await sign(page, 'mixed', 'D').click();
  await legend(page).getByText('red after taking the way to A').waitFor();
  await button(page, 'Show a green run').click();
  await tokensAre(page, ['D_end']);
  await legend(page).getByText('This run in short: 2 of 7 steps').click();
  await screenshot(page, 'a mixed task');
  await page.locator('.key-steps').getByText('Taking the way to B').click();
  await tokensAre(page, ['xor1_B']);
});

pageTest('without a rule, colors tell whether the run finishes', { colorScheme: 'dark' }, async (page) => {
  await open(page, example('order-shipping'));
  await button(page, 'Color the choices').click();
  await legend(page).getByText('Cannot finish').waitFor();
  await screenshot(page, 'colors of finishing');
  await button(page, 'Unfolded diagram').click();
  await page.locator('.unfolded .colored-red').first().waitFor({ state: 'attached' });
  await screenshot(page, 'unfolded for finishing');
});

pageTest('a model that is doomed from the start says so, and shows the cause', async (page) => {
  await open(page, process('doomed', ['start xor1 A and1 end', 'xor1 B and1']));
  await button(page, 'Color the choices').click();
  await legend(page).getByText('Doomed from the start').waitFor();
  await button(page, 'Show the cause').click();
  await endsAs(page, 'stuck');
});

pageTest("a file's own green gives way while the colors show", async (page) => {
  await openColored(page, MERGING, '[] !A');
  await tab(page, 'Share');
  const painted = await downloaded(page, () => button(page, 'Download .bpmn').click());
  await openColored(page, painted, '[] !A && [] !Take || <> D');
  await legend(page).getByText('No choice can make a run go wrong').waitFor();
  const fill = (id) =>
    element(page, id)
      .locator('.djs-visual > rect')
      .evaluate((box) => getComputedStyle(box).fill);
  await eventually(() => fill('A'), await fill('Take'));
});

pageTest('the unfolded diagram stands beside the original, and its copies are linked to their source', async (page) => {
  await openColored(page, MERGING, A_THEN_C);
  await button(page, 'Unfolded diagram').click();
  const view = page.locator('.unfolded');
  await view.getByText("7 tasks for the original's 5").waitFor();
  await element(page, 'C').hover();
  await eventually(() => idsOf(view, '.pointed'), ['C', 'C_1']);
  await screenshot(page, 'unfolded diagram');
  await view.locator('.djs-element[data-element-id="D_1"]').hover();
  await eventually(() => idsOf(page, '.stage > .diagram .pointed'), ['D']);
  const { name, text } = await downloaded(page, () => button(page, 'Save .bpmn').click());
  assert.deepEqual([name, text.match(/<task /g).length], ['merging-unfolded.bpmn', 7]);
});

pageTest('where no readable unfolding exists, the page says why and keeps the colors', async (page) => {
  const branches = times(6, (branch) => `and1 A${branch} B${branch} and2`);
  await openColored(page, process('wide', ['start and1', 'and2 end', ...branches]), '[true* . A1 . true . A2] false');
  await button(page, 'Unfolded diagram').click();
  await page.getByText('There is no readable unfolded diagram').waitFor();
  await sign(page, 'mixed', 'A2').waitFor();
  await button(page, 'State space').click();
  await page.getByText('states nearby').waitFor();
  await screenshot(page, 'part of a state space');
});

pageTest('the state space follows the stepper, leads it, and saves in three formats', async (page) => {
  await openColored(page, MERGING, A_THEN_C);
  await button(page, 'State space').click();
  const view = page.locator('.state-space');
  await view.locator('.current[data-state="0"]').waitFor();
  await move(page, 'start', 'Take');
  await view.locator('.current.faulty').getByText('GR').waitFor();
  await view.locator('.move[data-element="A"] text').click();
  await tokensAre(page, ['A_xor2']);
  await view.locator('.current.red').waitFor();
  await eventually(() => idsOf(page, '.stage > .diagram .pointed'), ['A']);
  await screenshot(page, 'state space');
  await view.locator('[data-state="0"]').press('Enter');
  await page.locator('.timeline[data-position="0"]').waitFor();
  const saved = async (format) => (await downloaded(page, () => button(page, `Save .${format}`).click())).text;
  assert.match(await saved('autx'), /^\(1:N:GR, "A":RED, 2\)$/m);
  assert.match(await saved('dot'), /^digraph/);
  assert.match(await saved('svg'), /^<svg xmlns/);
});

pageTest('an .aut file opens as a model, with its state space', async (page) => {
  await open(page, { name: 'coin.aut', text: 'des (0, 3, 3)\n(0, Toss, 1)\n(1, "Win !1", 2)\n(1, Lose, 0)\n' });
  await page.locator('.state-space').getByText('3 states').waitFor();
  await page.locator('.move[data-element="Toss"] text').click();
  await isAt(page, 1);
  await screenshot(page, 'an aut file');
  await element(page, 'Lose').click();
  await page.locator('.current[data-state="0"]').waitFor();
});

pageTest("the paper's model is checked, colored by a rule, stepped and saved", needsCorpus, async (page) => {
  await open(page, join(corpus, 'coloring/account_opening_loop.bpmn'));
  await verdictIs(page, 'completes', 'holds');
  await tab(page, 'Rules');
  await button(page, 'Type it').click();
  await page.getByRole('textbox', { name: 'Rule', exact: true }).fill('[true* . "NOTIFYREJECTION" . true*] false');
  await sign(page, 'red', 'NotifyRejection').waitFor();
  await sign(page, 'green', 'ActivateAccount').waitFor();
  await screenshot(page, 'account opening');
  await page.locator('[data-check=property]').getByRole('button', { name: 'Show me how' }).click();
  await legend(page).getByText('This run in short').click();
  await page.locator('.key-steps').getByText('Taking the way to NotifyRejection').click();
  await tab(page, 'Share');
  const { text } = await downloaded(page, () => button(page, 'Download .bpmn').click());
  assert.match(text, /bpmnElement="NotifyRejection"[^>]*bioc:stroke="#b71c1c"/);
});
