import assert from 'node:assert/strict';
import { choose, downloaded, open, pageTest, tab } from './harness.js';
import { example } from './models.js';
import { button, endsAs, eventually, isAt, markedAre, move, tokensAre } from './stepper.js';

const travel = example('travel-booking');

const result = (page, name, verdict) => page.locator(`[data-scenario="${name}"][data-result=${verdict}]`);
const names = (page) =>
  page.locator('[data-scenario]').evaluateAll((found) => found.map((one) => one.dataset.scenario));

async function save(page, name) {
  await page.getByLabel('Scenario name').fill(name);
  await button(page, 'Save this run').click();
  await result(page, name, 'holds').waitFor();
}

/** Books one thing, pays by card, and saves the run under the thing's name. */
async function book(page, thing) {
  await page.keyboard.press('r');
  await isAt(page, 0);
  await button(page, 'Run to the next choice').click();
  await page.locator('.moves').getByLabel(`Enable "${thing}"`).click();
  await move(page, 'Needs');
  await button(page, 'Run to the next choice').click();
  await page.locator('.moves').getByRole('button', { name: 'takes yes' }).click();
  await button(page, 'Run to the next choice').click();
  await endsAs(page, 'finished');
  await save(page, thing);
}

async function start(page, model = travel) {
  await open(page, model);
  await tab(page, 'Run');
  await isAt(page, 0);
}

pageTest('a saved run survives a reload, and is replayed step by step', async (page) => {
  await start(page);
  await book(page, 'car');
  await page.reload();
  await endsAs(page, 'finished');
  await button(page, 'Reset').click();
  await result(page, 'car', 'holds').getByRole('button').first().click();
  await isAt(page, 0, 17);
  for (let step = 0; step < 4; step++) await button(page, 'Step').click();
  await tokensAre(page, ['Ask_Wait', 'Needs_Car']);
});

pageTest('a scenario is exported as versioned JSON of ids, and imported again', async (page) => {
  await start(page);
  await book(page, 'car');
  const exported = await downloaded(page, () => button(page, 'Export car').click());
  const { version, steps, ending } = JSON.parse(exported.text);
  assert.deepEqual([version, steps[3], ending], [3, { element: 'Needs', chose: ['Needs_Car'] }, 'finished']);

  await book(page, 'hotel');
  const all = await downloaded(page, () => button(page, 'Export all scenarios').click());
  await button(page, 'Delete car').click();
  await button(page, 'Delete hotel').click();
  await button(page, 'Undo').click();
  await eventually(() => names(page), ['hotel']);
  await choose(page, all);
  await eventually(() => names(page), ['hotel', 'car']);
});

pageTest('a counterexample is saved with its ending', async (page) => {
  await open(page, example('order-shipping'));
  await button(page, 'Show me how').click();
  await endsAs(page, 'stuck');
  await save(page, 'Unpaid');
  const { text } = await downloaded(page, () => button(page, 'Export Unpaid').click());
  assert.equal(JSON.parse(text).ending, 'stuck');
});

pageTest('an edit breaks only the scenarios that it touches, at the step that differs', async (page) => {
  await start(page);
  await book(page, 'car');
  await book(page, 'hotel');
  const text = travel.text
    .replaceAll(/(?<=["_>])Car(?=["_<])/g, 'Train')
    .replace('Rent car', 'Book train')
    .replace('Book hotel', 'Find a room');
  await start(page, { name: 'second version.bpmn', text });
  await result(page, 'hotel', 'holds').waitFor();
  const broken = result(page, 'car', 'violated');
  await broken
    .getByText(/Step 4 differs\. Expected .*Needs_Car \(no longer in the diagram\)\. Possible now: .*any of/)
    .waitFor();
  await broken.getByRole('button').first().click();
  await tokensAre(page, ['Ask_Wait', 'Asked_Needs']);

  await start(page, example('order-shipping'));
  await page.getByText('Scenarios of other diagrams (2)').waitFor();
  assert.deepEqual(await names(page), []);
});

pageTest('coverage marks what no scenario reaches, and one click covers it', async (page) => {
  await start(page);
  await book(page, 'car');
  await page.getByLabel('Diagram', { exact: true }).selectOption({ index: 0 });
  await button(page, 'Show what is never reached').click();
  // The call activity stands for the invoice branch of the process that it calls.
  const missed = ['Flight', 'Hotel'].flatMap((task) => [task, `Needs_${task}`, `${task}_Booked`]);
  await markedAre(page, 'uncovered', [...missed, 'Pay']);
  await page.getByRole('button', { name: 'Generate scenarios' }).click();
  await page.getByText('100% covered').waitFor();
  await page.getByText('2 of 2 pass').waitFor();
  await markedAre(page, 'uncovered', []);
});

pageTest('a damaged scenario gets a clear message and harms no other', async (page) => {
  await start(page);
  await book(page, 'car');
  const { text } = await downloaded(page, () => button(page, 'Export car').click());
  await choose(
    page,
    { name: 'cut.json', text: text.split('\n').slice(0, 7).join('\n') },
    { name: 'good.json', text: text.replace('"car"', '"copy"') },
  );
  await page
    .getByRole('alert')
    .getByText(/cut\.json.*Line 7.*cut off/)
    .waitFor();
  await eventually(() => names(page), ['car', 'copy']);

  await page.evaluate(() => localStorage.setItem(Object.keys(localStorage).sort().at(-1), '{"name": "co'));
  await page.reload();
  await result(page, 'car', 'holds').waitFor();
  await result(page, 'Damaged scenario', 'unknown').waitFor();
});

pageTest('full storage gets a clear message and loses no scenario', async (page) => {
  await start(page);
  await book(page, 'car');
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; key++) {
      try {
        localStorage.setItem(`filler ${key}`, 'x'.repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await book(page, 'hotel');
  await page
    .getByRole('alert')
    .getByText(/storage is full.*"hotel"/)
    .waitFor();
  const { text } = await downloaded(page, () => button(page, 'Export hotel').click());
  assert.equal(JSON.parse(text).name, 'hotel');
  await page.reload();
  await result(page, 'car', 'holds').waitFor();
});
