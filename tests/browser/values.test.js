import assert from 'node:assert/strict';
import { open, pageTest, screenshot, tab } from './harness.js';
import { file, flows } from './models.js';
import { about, button, endsAs, eventually, move, tokensAre, verdictIs } from './stepper.js';

/** An executable process. Tasks named Code… are service tasks, and `scripts` makes others run one. */
function deployed(paths, conditions, scripts = {}) {
  const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const content = flows(paths)
    .replace(/(<sequenceFlow id="(\w+)"[^/]*)\/>/g, (whole, tag, id) =>
      conditions[id]
        ? `${tag}><conditionExpression>${escaped(conditions[id])}</conditionExpression></sequenceFlow>`
        : whole,
    )
    .replace(/<task (id="(\w+)"[^/]*)\/>/g, (whole, attributes, id) => {
      if (scripts[id])
        return `<scriptTask scriptFormat="groovy" ${attributes}><script>${scripts[id]}</script></scriptTask>`;
      return id.startsWith('Code') ? `<serviceTask ${attributes}/>` : whole;
    });
  return file('order', `<process id="order" isExecutable="true">${content}</process>`);
}

const bands = (low) =>
  deployed(['start CodeCheck xor1 Large end1', 'xor1 Small end2'], { xor1_Large: '${amount > 1000}', xor1_Small: low });

const row = (page, name) => page.locator(`[data-variable="${name}"]`);

pageTest('a gap names its value, and its fix is applied and undone', async (page) => {
  await open(page, bands('${amount < 1000}'));
  const card = page.locator('[data-kind="condition-gap"]');
  assert.match(await card.innerText(), /amount = 1000 takes no path/);
  await card.getByRole('button', { name: 'Apply fix' }).first().waitFor();
  await screenshot(page, 'values gap');
  await card.getByRole('button', { name: 'Apply fix' }).first().click();
  await verdictIs(page, 'completes', 'holds');
  await page.keyboard.press('Control+z');
  await card.getByRole('button', { name: 'Show me how' }).click();
  await endsAs(page, 'stuck');
  assert.match(await row(page, 'amount').innerText(), /1000/);
});

pageTest('a flow that is taken narrows the value, and a typed one steers the run through a reload', async (page) => {
  await open(page, bands('${amount <= 1000}'));
  await tab(page, 'Run');
  await move(page, 'start', 'CodeCheck', 'xor1_Large');
  await eventually(async () => /above 1000\s+Known since step 3/.test(await row(page, 'amount').innerText()), true);
  await screenshot(page, 'values narrowed');

  await page.keyboard.press('ArrowLeft');
  await page.getByLabel('Value of amount').fill('12');
  await page.locator('.offer.ruled-out [data-truth="false"]').waitFor();
  await screenshot(page, 'values typed');
  await page.reload();
  await button(page, 'Run with these values').click();
  await endsAs(page, 'finished');
  assert.match(await page.locator('.steps').innerText(), /Small/);

  await button(page, 'Save this run').click();
  await page.locator('[data-result="holds"]', { hasText: 'amount = 12' }).waitFor();
});

pageTest('a payload runs to a breakpoint whose condition holds', async (page) => {
  const conditions = { xor2_xor1: '${tries < 3}', xor2_end: '${tries >= 3}' };
  const scripts = { Count: "execution.setVariable('tries', tries + 1)" };
  await open(page, deployed(['start xor1 CodeTry Count xor2 xor1', 'xor2 end'], conditions, scripts));
  await tab(page, 'Run');
  await button(page, 'Paste JSON').click();
  await page.getByLabel('JSON payload').fill('{"tries" 0}');
  await button(page, 'Use these values').click();
  assert.match(await page.getByRole('alert').innerText(), /not valid JSON/);
  await page.getByLabel('JSON payload').fill('{"tries": 0, "customer": {"name": "<b>Ada</b>"}}');
  await button(page, 'Use these values').click();

  await about(page, 'CodeTry');
  await button(page, 'Break here').click();
  await page.getByLabel('Break only if').fill('trise = 2');
  await page.getByText('has no variable').waitFor();
  await page.getByLabel('Break only if').fill('tries = 2');
  await button(page, 'Run with these values').click();
  await tokensAre(page, ['xor1_CodeTry']);
  assert.match(await row(page, 'tries').innerText(), /tries is 2\s+Set in step 8/);
  await screenshot(page, 'values breakpoint');
});

pageTest('a warning that needs a variable to change goes with one click, and can be taken back', async (page) => {
  const paths = ['start xor1 and1 A and2 end1', 'and1 CodeWork xor2 and2', 'xor1 end2', 'xor2 end3'];
  const conditions = { xor1_and1: '${vip}', xor1_end2: '${!vip}', xor2_and2: '${vip}', xor2_end3: '${!vip}' };
  await open(page, deployed(paths, conditions));
  await button(page, 'It does not change here').waitFor();
  await screenshot(page, 'values change');
  await button(page, 'It does not change here').click();
  await verdictIs(page, 'completes', 'holds');
  await tab(page, 'Rules');
  await button(page, 'Let vip change again').click();
  await tab(page, 'Problems');
  await button(page, 'It does not change here').waitFor();
});

pageTest('notes are folded away, and generated scenarios have the values at the thresholds', async (page) => {
  const conditions = { xor1_A: "${kind == 'a' && n >= 5}", xor1_B: "${kind == 'a' && n < 5}" };
  await open(page, deployed(['start xor1 A end1', 'xor1 B end2'], conditions));
  await page.getByText('No problems found').waitFor();
  await page.getByText('Notes (1)').click();
  await page.locator('[data-severity="note"]').waitFor();
  await tab(page, 'Run');
  await button(page, 'Generate scenarios that cover everything').click();
  await page.locator('[data-result="holds"]', { hasText: 'n = 5' }).waitFor();
  await screenshot(page, 'values scenarios');
});
