// The model of most tests is the travel example: two pools, an inclusive gateway and a call activity.
import assert from 'node:assert/strict';
import { downloaded, element, needsEmulation, open, pageTest, retype, tab } from './harness.js';
import { example, file, flows, process, times } from './models.js';
import { about, button, endsAs, eventually, hasStatus, isAt, move, pressOn, tokensAre } from './stepper.js';

async function start(page, model = example('travel-booking')) {
  await open(page, model);
  await tab(page, 'Run');
  await isAt(page, 0);
}

async function toTheSplit(page) {
  await start(page);
  await button(page, 'Run to the next choice').click();
  await isAt(page, 3);
}

async function toTheCall(page) {
  await toTheSplit(page);
  await button(page, 'Enable "hotel"').last().click();
  await move(page, 'Needs', 'Hotel', 'Booked');
}

pageTest('clicking elements moves tokens and messages, and each element shows its state', async (page) => {
  await start(page);
  await hasStatus(page, 'Plan', 'active');
  await element(page, 'Plan').locator('.djs-hit').click();
  await tokensAre(page, ['Plan_Ask']);
  await element(page, 'Ask').locator('.djs-hit').click();
  await tokensAre(page, ['Ask_Wait', 'Request']);
  await hasStatus(page, 'Ask', 'enabled');
  await hasStatus(page, 'Request', 'ready');
  await hasStatus(page, 'Wait', 'ready');
  await hasStatus(page, 'Asked', 'active');
  await element(page, 'Ask').locator('.djs-hit').hover();
  await page
    .getByRole('tooltip')
    .getByText(/None → Active.\(step.1\) → Enabled.\(step.2\)/)
    .waitFor();
  await button(page, 'Back').click();
  await tokensAre(page, ['Plan_Ask']);
});

pageTest('an inclusive split is decided flow by flow', async (page) => {
  await toTheSplit(page);
  await page.locator('.pin').getByTitle('Enable "flight"').click();
  await hasStatus(page, 'Needs_Flight', 'ready');
  await page.locator('.pin').getByTitle('Disable "hotel"').click();
  await hasStatus(page, 'Needs_Hotel', 'disabled');
  await hasStatus(page, 'Needs_Car', 'active');
  await page.locator('.pin').getByTitle('Enable "car"').click();
  await tokensAre(page, ['Ask_Wait', 'Needs_Flight', 'Needs_Car']);
  await hasStatus(page, 'Needs_Hotel', 'disabled');
});

pageTest('a split with fifty branches is one move', async (page) => {
  await start(page, process('fifty', ['start or1', ...times(50, (n) => `or1 T${n} or2`), 'or2 end']));
  await move(page, 'start');
  assert.equal(await page.locator('.moves .offer').count(), 1);
  await page.locator('.moves').getByLabel('Enable the way to "T50"').click();
  await page.locator('.moves .offer:enabled').click();
  await tokensAre(page, ['or1_T50']);
});

pageTest('a message flow is enabled to deliver its message, and disabled to hold it back', async (page) => {
  await start(page);
  await move(page, 'Plan', 'Ask');
  const card = await about(page, 'Request');
  await button(card, 'Disable').click();
  await hasStatus(page, 'Request', 'disabled');
  assert.equal(await page.locator('[data-move]').count(), 0);
  await button(card, 'Enable').click();
  await tokensAre(page, ['Ask_Wait', 'Asked_Needs']);
});

pageTest('a call is stepped into or over', async (page) => {
  await toTheCall(page);
  await button(page, 'Step over').click();
  await tokensAre(page, ['Ask_Wait', 'Pay_Tickets']);
  await page.getByLabel('Timeline').fill('6');
  await isAt(page, 6, 13);
  await move(page, 'Pay');
  await element(page, 'Charge').waitFor();
  await move(page, 'Due');
  await tokensAre(page, ['Due_Method']);
});

pageTest('another move from the past starts a branch, and the first is still there', async (page) => {
  await start(page, example('order-shipping'));
  await move(page, 'Ordered', 'Prepare', 'CheckPayment', 'Paid_Book', 'Book');
  await page.getByLabel('Timeline').fill('3');
  await isAt(page, 3, 5);
  await move(page, 'Paid_Remind');
  await isAt(page, 4);
  await page.getByRole('button', { name: /Other branch.*yes/ }).click();
  await isAt(page, 4, 5);
});

pageTest('each move shows beforehand where it leads, and a doomed run leads back to its cause', async (page) => {
  await start(page, example('order-shipping'));
  await move(page, 'Ordered', 'Prepare', 'CheckPayment');
  await page.locator('[data-move=Paid_Book].good').waitFor();
  await page.locator('[data-move=Paid_Remind].bad').waitFor();
  await page.locator('[data-move=Pack].info').waitFor();
  await move(page, 'Paid_Remind', 'Pack');
  await endsAs(page, 'doomed');
  await button(page, 'Run to the next choice').click();
  await endsAs(page, 'stuck');
  assert.match(await page.locator('[data-ending]').innerText(), /Ready to ship waits for.*Book payment/);
  await button(page, 'Back to where it went wrong').click();
  await isAt(page, 3, 7);
});

pageTest('an element says what it waits for, and whether that can still come', async (page) => {
  await start(page, example('order-shipping'));
  await move(page, 'Ordered', 'Prepare', 'Pack', 'CheckPayment');
  const card = await about(page, 'Ready');
  await button(card, 'Why is this waiting?').click();
  await card.getByText(/Book payment.*can still come, in 2 steps/).waitFor();
  await page.keyboard.press('Escape');
  await move(page, 'Paid_Remind');
  await pressOn(page, 'w', 'Ready');
  await card.getByText(/can no longer come/).waitFor();
});

pageTest('take me here finds a run, or says that there is none', async (page) => {
  await start(page);
  await element(page, 'Car').locator('.djs-hit').click();
  await button(page, 'Take me here').click();
  await tokensAre(page, ['Ask_Wait', 'Needs_Car']);
  await start(page, example('new-employee'));
  await pressOn(page, 't', 'Post laptop');
  await page.getByText('No run reaches Post laptop.').waitFor();
});

pageTest('playing waits at a choice, goes on after it, and pauses at a breakpoint', async (page) => {
  await start(page);
  await button(await about(page, 'Pay'), 'Break here').click();
  await page.getByLabel('Speed').selectOption('30');
  await button(page, 'Play').click();
  await isAt(page, 3);
  await button(page, 'Enable "car"').last().click();
  await page.locator('[data-move=Needs]').click();
  await page.getByText('Paused at the breakpoint on Take payment').waitFor();
  await tokensAre(page, ['Ask_Wait', 'Booked_Pay']);
  await button(page, 'Play').waitFor();
});

pageTest('one seed gives one random run', async (page) => {
  await start(page);
  await page.getByText('Colors, breakpoints and seed').click();
  const runWith = async (seed) => {
    await button(page, 'Reset').click({ force: true });
    await isAt(page, 0);
    await retype(page.getByLabel('Seed'), String(seed));
    await button(page, 'Run at random').click();
    await endsAs(page, 'finished');
    return page.locator('.is-disabled').evaluateAll((found) => found.map((one) => one.dataset.elementId).join());
  };
  const runs = [];
  for (const seed of [1, 2, 3, 4, 5, 1]) runs.push(await runWith(seed));
  assert.equal(runs.at(-1), runs[0]);
  assert.ok(new Set(runs).size > 1);
});

pageTest('the user plays timers and black boxes', async (page) => {
  const given = {
    race: '<eventBasedGateway id="race"/>',
    Late: '<intermediateCatchEvent id="Late" name="Late"><timerEventDefinition/></intermediateCatchEvent>',
    Reply: '<receiveTask id="Reply" name="Reply"/>',
  };
  const pools = `<collaboration id="c"><participant id="Us" processRef="p"/><participant id="Bank" name="Bank"/>
    <messageFlow id="answer" sourceRef="Bank" targetRef="Reply"/></collaboration>
    <process id="p">${flows(['start race Late end1', 'race Reply end2'], given)}</process>`;
  await start(page, file('bank', pools));
  await button(page, 'Run to the next choice').click();
  await eventually(() => page.locator('.offer', { hasText: 'you decide' }).count(), 2);
  await page
    .getByRole('button', { name: /Reply receives a message from Bank/ })
    .last()
    .click();
  await hasStatus(page, 'answer', 'enabled');
  await hasStatus(page, 'Late', 'disabled');
});

for (const [reducedMotion, moves] of [
  ['no-preference', true],
  ['reduce', false],
]) {
  pageTest(
    `with motion set to ${reducedMotion}, tokens ${moves ? 'travel' : 'stand still'}`,
    { reducedMotion, ...needsEmulation },
    async (page) => {
      await start(page);
      await page.evaluate(() => {
        const { animate } = Element.prototype;
        Element.prototype.animate = function (...parameters) {
          window.hasMoved = !!this.querySelector('.token');
          return animate.apply(this, parameters);
        };
      });
      await move(page, 'Plan');
      await tokensAre(page, ['Plan_Ask']);
      assert.equal(await page.evaluate(() => !!window.hasMoved), moves);
    },
  );
}

pageTest('the sequence chart is linked both ways with the diagram, and is saved as SVG', async (page) => {
  await toTheSplit(page);
  await button(page, 'Sequence chart').click();
  await element(page, 'Ask').locator('.djs-hit').hover();
  await page.locator('.chart .box.pointed[data-element=Ask]').waitFor();
  await page.locator('.chart .box[data-element=Plan]').click();
  await page.locator('.djs-element.pointed[data-element-id=Plan]').waitFor();
  await isAt(page, 1, 3);

  const { text } = await downloaded(page, () => button(page, 'Save as SVG').click());
  const words = await page.evaluate((text) => {
    const svg = new DOMParser().parseFromString(text, 'image/svg+xml');
    return [...svg.querySelectorAll('svg text')].map((label) => label.textContent);
  }, text);
  assert.deepEqual(words, ['Traveler', 'Travel agency', 'Trip planned', 'Request trip', 'Request received', 'Request']);
  assert.doesNotMatch(text, /var\(/);
});

pageTest('an endless loop pauses after ten thousand steps, and any of them can be visited', async (page) => {
  await start(page, process('endless', ['start xor A B xor']));
  await page.keyboard.press('n');
  await isAt(page, 10_000);
  // After the start, the steps go round the gateway, A and B.
  await page.getByLabel('Timeline').fill('5001');
  await tokensAre(page, ['A_B']);
});

pageTest('with a parallel join, the same model has runs that are doomed, get stuck and say why', async (page) => {
  const { name, text } = example('travel-booking');
  await start(page, {
    name,
    text: text.replace(/inclusiveGateway( id="Booked".*?)inclusiveGateway/s, 'parallelGateway$1parallelGateway'),
  });
  await button(page, 'Run to the next choice').click();
  const enable = (way) => page.locator('.moves').getByLabel(`Enable "${way}"`).click();
  await enable('flight');
  await enable('hotel');
  await page.locator('[data-move=Needs].bad').click();
  await endsAs(page, 'doomed');
  await button(page, 'Run to the next choice').click();
  await endsAs(page, 'stuck');
  await pressOn(page, 'w', 'Booked');
  await page.getByText(/waits for a token from Rent car\. That can no longer come/).waitFor();
  await page.keyboard.press('Escape');

  await page.keyboard.press('j');
  await isAt(page, 3, 6);
  for (const way of ['flight', 'hotel', 'car']) await enable(way);
  await isAt(page, 4);
  await button(page, 'Run at random').click();
  await endsAs(page, 'finished');
  await page.getByLabel('Timeline').fill('3');
  await page.getByRole('button', { name: /Other branch/ }).click();
  await isAt(page, 4, 6);
});

pageTest(
  'on a tablet, a tap takes a move',
  { hasTouch: true, isMobile: true, viewport: { width: 820, height: 1180 }, ...needsEmulation },
  async (page) => {
    await start(page);
    await page.locator('[data-move=Plan]').tap();
    await element(page, 'Ask').locator('.djs-hit').tap();
    await tokensAre(page, ['Ask_Wait', 'Request']);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 820);
  },
);
