// The main loop across features: see a fault, ask about it, mend it, and keep the run as a scenario.
import assert from 'node:assert/strict';
import { changeType, rename, startEditing } from './editor.js';
import { doubleClick, downloaded, element, open, pageTest, screenshot, tab } from './harness.js';
import { example, process } from './models.js';
import { about, button, endsAs, eventually, isAt, markedAre, move, pressOn, tokensAre, verdictIs } from './stepper.js';

const STUCK = ['start and1 Pack and2 Ship end', 'and1 xor1 Book and2', 'xor1 Remind end2'];

const timed = process('timed', ['start Pack end', 'late Rush end'], {
  late: '<boundaryEvent id="late" name="late" attachedToRef="Pack"><timerEventDefinition/></boundaryEvent>',
});

const scenario = (page, name) => page.locator(`[data-scenario="${name}"]`);
const result = (page, name, verdict) => scenario(page, name).and(page.locator(`[data-result=${verdict}]`));

async function save(page, name) {
  await tab(page, 'Run');
  await page.getByLabel('Scenario name').fill(name);
  await button(page, 'Save this run').click();
  await result(page, name, 'holds').waitFor();
}

async function finish(page) {
  await button(page, 'Run to the next choice').click();
  await endsAs(page, 'finished');
}

/** Opens a file in place of one of the same name. */
async function reopen(page, file, id) {
  await open(page, file);
  await element(page, id).waitFor();
  await tab(page, 'Run');
}

pageTest('a fault that was shown is mended in the editor, beside its verdict', async (page) => {
  await open(page, process('stuck', STUCK));
  await button(page, 'Show me how').click();
  await endsAs(page, 'stuck');
  await page.reload();
  await endsAs(page, 'stuck');
  await startEditing(page);
  await page.locator('[data-check=completes]').waitFor();
  await changeType(page, 'and2', 'replace-with-inclusive-gateway');
  await verdictIs(page, 'completes', 'holds');
  await page.getByRole('button', { name: 'Undo' }).click();
  await verdictIs(page, 'completes', 'violated');
  assert.ok(await page.locator('.djs-palette').isVisible());
  await button(page, 'Show me how').click();
  await endsAs(page, 'stuck');
  await startEditing(page);
});

pageTest('the editor opens after a step, after a scenario and during play, and gives way to a step', async (page) => {
  await open(page, process('line', ['start A B C D end']));
  await move(page, 'start');
  await startEditing(page);
  await page.locator('.moves button').click();
  await isAt(page, 2);
  await save(page, 'Two steps');
  await scenario(page, 'Two steps').getByRole('button').first().click();
  await isAt(page, 0, 2);
  await button(page, 'Play').click();
  await startEditing(page);
  await page.waitForTimeout(1200);
  await rename(page, 'A', 'Renamed');
  await result(page, 'Two steps', 'holds').waitFor();
  assert.ok(await page.locator('.djs-palette').isVisible());
});

pageTest('a join says which token can still come, and the way to the start event leads back', async (page) => {
  await open(page, process('stuck', STUCK));
  await move(page, 'start', 'and1', 'xor1_Remind');
  await pressOn(page, 'w', 'and2');
  await page.getByText('A token from Pack can still come, in 1 step.').waitFor();
  await screenshot(page, 'why');
  await (await about(page, 'start')).getByRole('button', { name: 'Take me here' }).click();
  await isAt(page, 0, 3);
});

pageTest('a breakpoint on the start event pauses once in each run', async (page) => {
  await open(page, process('line', ['start A end']));
  await pressOn(page, 'b', 'start');
  for (const command of ['Play', 'Run to the next choice']) {
    await button(page, command).click();
    await page.getByText('Paused at the breakpoint on start').waitFor();
    await isAt(page, 0);
    await button(page, 'Dismiss').click();
    await button(page, command).click();
    await endsAs(page, 'finished');
    await button(page, 'Reset').click();
    await isAt(page, 0);
  }
});

pageTest('play waits where a boundary timer could fire, and goes on after the choice', async (page) => {
  await open(page, timed);
  await page.getByLabel('Speed').selectOption('30');
  await button(page, 'Play').click();
  await page.getByText('Now choose a move.').waitFor();
  await tokensAre(page, ['Pack']);
  await page.locator('[data-move=late]').click();
  await endsAs(page, 'finished');
  await page.locator('.steps').getByText('Rush is done').waitFor();
});

pageTest('a double click takes one step, in the list, on a button and on a shape', async (page) => {
  await open(page, timed);
  await tab(page, 'Run');
  for (const target of [page.locator('.moves button'), page.locator('[data-move=Pack]'), element(page, 'Pack')]) {
    await button(page, 'Run to the next choice').click();
    await isAt(page, 2);
    await page.keyboard.press('ArrowLeft');
    await isAt(page, 1, 2);
    await doubleClick(target, { delay: 120 });
    await page.waitForTimeout(200);
    await isAt(page, 2);
    await button(page, 'Reset').click();
  }
});

pageTest('a doomed run is saved as doomed from any of its steps', async (page) => {
  await open(page, process('trap', ['start xor1 end', 'xor1 xor2 A xor2']));
  await move(page, 'start', 'xor1_xor2', 'xor2');
  await button(page, 'Back to where it went wrong').click();
  await isAt(page, 1, 3);
  await save(page, 'Trap');
  const { text } = await downloaded(page, () => button(page, 'Export Trap').click());
  assert.equal(JSON.parse(text).ending, 'doomed');
});

pageTest('a scenario keeps away from another diagram of the same name, until it is asked for', async (page) => {
  await open(page, process('diagram', ['start Pack Ship end']));
  await finish(page);
  await save(page, 'Shipping');
  await reopen(page, process('diagram', ['start Hire end']), 'Hire');
  await page.getByText('Scenarios of other diagrams (1)').click();
  assert.equal(await scenario(page, 'Shipping').count(), 0);
  await button(page, 'Use here').click();
  await page.reload();
  await result(page, 'Shipping', 'violated').waitFor();
});

pageTest('a scenario stays with its diagram when everything in it is renamed', async (page) => {
  await open(page, process('diagram', ['start A']));
  await finish(page);
  await save(page, 'Short');
  await startEditing(page);
  await rename(page, 'A', 'Hire');
  await rename(page, 'start', 'Vacancy');
  await button(page, 'Done').click();
  await page.locator('.steps').getByText('Vacancy').waitFor();
  await page.reload();
  await result(page, 'Short', 'holds').waitFor();
});

pageTest('a broken scenario opens at its first step too, and marks what is new', async (page) => {
  const paths = ['start and1 Pack and2 end', 'and1 Book and2'];
  const changed = (from, to) =>
    process(
      'order',
      paths.map((path) => path.replace(from, to)),
    );
  await open(page, changed('', ''));
  await finish(page);
  await save(page, 'All');
  for (const [from, to, culprit] of [
    ['start', 'start2', 'start2'],
    ['Book', 'Book File', 'File'],
  ]) {
    await reopen(page, changed(from, to), culprit);
    await result(page, 'All', 'violated').getByRole('button').first().click();
    await markedAre(page, 'culprit', [culprit]);
  }
});

pageTest('a scenario that version 1 stored is listed under its diagram, and replays', async (page) => {
  const steps = ['start', 'A', 'end'].map((element) => ({ element, name: element }));
  const text = JSON.stringify({ format: 'faultline-scenario', version: 1, name: 'Old', steps, ending: 'finished' });
  const entry = JSON.stringify({ name: 'Old', text, elements: ['start', 'A', 'end'], file: 'line.bpmn' });
  await page.evaluate((entry) => localStorage.setItem('faultline.1.scenario.1.000000.a', entry), entry);
  await page.reload();
  await reopen(page, process('line', ['start A end']), 'A');
  await result(page, 'Old', 'holds').waitFor();
  await reopen(page, { ...example('order-shipping'), name: 'line.bpmn' }, 'Prepare');
  await eventually(() => scenario(page, 'Old').count(), 0);
});
