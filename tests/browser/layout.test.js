// Nothing covers what the user must see, and every view fits a small laptop and a phone.
import assert from 'node:assert/strict';
import { choose, fileOf, open, pageTest, screenshot, tab } from './harness.js';
import { example, flows, process } from './models.js';
import { button, eventually } from './stepper.js';
import { openColored } from './views.js';

const LAPTOP = { viewport: { width: 1280, height: 800 } };
const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true };

const boxes = (page, selector) =>
  page.locator(selector).evaluateAll((found) => found.map((one) => one.getBoundingClientRect().toJSON()));

/** By more than the rounded corner of a sign. */
const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;

const scales = (page, selector) =>
  page.locator(`${selector} .viewport`).evaluateAll((found) => found.map((one) => one.getCTM().a));

const startsReadable = (page, selector, count) =>
  eventually(async () => (await scales(page, selector)).filter((scale) => scale > 0.69).length, count);

pageTest('signs cover no name, no other sign and no arrow of a subprocess', LAPTOP, async (page) => {
  const crowded = process('crowded', ['start Pack Sub end', 'late Rush end'], {
    late: '<boundaryEvent id="late" name="Much too late" attachedToRef="Pack"><timerEventDefinition/></boundaryEvent>',
    Sub: `<subProcess id="Sub" name="Sub">${flows(['start2 A end2'])}</subProcess>`,
  });
  const cases = [
    [crowded, '"Rush" never happens'],
    [example('order-shipping'), '"Ship goods" always eventually happens'],
    [example('contract-review'), '<> false'],
  ];
  for (const [file, rule] of cases) {
    await page.goto(page.url().replace(/#.*/, ''));
    await openColored(page, file, rule);
    await page.locator('header').getByText(file.name).waitFor();
    await page.locator('.pin .sign').first().waitFor();
    const covering = async () => {
      const [signs, others] = [await boxes(page, '.pin .sign'), await boxes(page, '.djs-label tspan, .bjs-drilldown')];
      return signs.filter((sign) => [...signs, ...others].some((other) => other !== sign && overlap(sign, other)));
    };
    await eventually(covering, []);
  }
});

for (const [size, options] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  pageTest(`an error covers neither the header nor the diagram on a ${size}`, options, async (page) => {
    await open(page, example('order-shipping'));
    await choose(page, { name: 'empty.bpmn', text: '' });
    await page.getByRole('alert').waitFor();
    const [[alert], others] = [await boxes(page, '[role=alert]'), await boxes(page, 'header, main')];
    assert.deepEqual(
      others.filter((other) => overlap(alert, other)),
      [],
    );
  });
}

pageTest('the peers and both sides of a comparison start large enough to read', LAPTOP, async (page) => {
  await open(page, example('e-booking'));
  await button(page, 'Show the peers').click();
  await startsReadable(page, '.aside', 1);
  await open(page, example('close-air-support'));
  await button(page, 'Compare').click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose a file…').click()]);
  await chooser.setFiles(fileOf(example('travel-booking')));
  await page.locator('[data-check=compare]').waitFor();
  await startsReadable(page, '.stage', 2);
});

const VIEWS = {
  chart: ['travel-booking', '.chart', ['Run', 'Run at random', 'Sequence chart']],
  mailboxes: ['e-booking', '.chart', ['Peers', 'Show me how']],
  guideline: ['ticket-office', '.service-graph', ['Partners', 'Operating guideline']],
  'state space': ['order-shipping', '.states', ['Run', 'Color the choices', 'State space']],
};

for (const [name, [model, selector, [panel, ...buttons]]] of Object.entries(VIEWS)) {
  pageTest(`the ${name} fits a phone`, PHONE, async (page) => {
    await open(page, example(model));
    await tab(page, panel);
    for (const label of buttons) await button(page, label).first().click();
    await page.locator(`${selector} svg`).first().waitFor();
    const fit = (view) => ({
      pageScrolls: document.documentElement.scrollWidth > innerWidth,
      viewScrolls: view.scrollWidth > view.clientWidth + 1,
      isRoomy: view.clientWidth > 370 && view.clientHeight > 200,
    });
    await eventually(() => page.locator(selector).evaluate(fit), {
      pageScrolls: false,
      viewScrolls: false,
      isRoomy: true,
    });
    await screenshot(page, `phone ${name}`);
  });
}
