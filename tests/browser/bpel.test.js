// BPEL in the page: the diagram, the Source tab and the translations. With FAULTLINE_EVERY=1 all of the corpus is drawn.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { corpus, downloaded, element, needsCorpus, open, pageTest, screenshot, tab } from './harness.js';
import { button, endsAs, isAt, verdictIs } from './stepper.js';
import { copiedLink } from './views.js';

const [SHIPPING, WSDL] = ['shipping-acknowledged.bpel', 'shipping.wsdl'].map((name) => `www/examples/bpel/${name}`);

pageTest('an element leads to its lines, a line to its element, and the tab has both translations', async (page) => {
  await open(page, SHIPPING, WSDL);
  await verdictIs(page, 'completes', 'holds');
  await element(page, 'Send_notice').click({ button: 'right' });
  await button(page, 'Show source').click();
  await page.locator('.listing .marked').first().getByText('<invoke name="Send notice"').waitFor();
  assert.equal(await page.locator('.listing .marked').count(), 2);
  await page.locator('.listing').getByText('<assign name="Next parcel">').click();
  await page.getByRole('region', { name: 'About Next parcel' }).waitFor();
  await element(page, 'Take_order').click();
  await page.locator('.listing .marked').first().getByText('<receive name="Take order"').waitFor();
  await screenshot(page, 'bpel source');

  await button(page, 'CSP#').click();
  await page.locator('.listing').getByText('#assert System() deadlockfree;').waitFor();
  await screenshot(page, 'bpel csp');
  await button(page, 'Z').click();
  await page.locator('.listing').getByText('ParcelCount == 1 ‥ 20').waitFor();
  await screenshot(page, 'bpel z');
  const { name, text } = await downloaded(page, () => button(page, 'Download LaTeX').click());
  assert.equal(name, 'shipping-acknowledged.tex');
  assert.match(text, /ParcelCount == 1 \\upto 20/);

  await tab(page, 'Partners');
  await verdictIs(page, 'controllable', 'holds');
});

pageTest('a missing import is named, and the control flow is still checked', async (page) => {
  await open(page, SHIPPING);
  await verdictIs(page, 'completes', 'holds');
  await tab(page, 'Source');
  await page.getByText('Not opened: shipping.wsdl').waitFor();
  await button(page, 'Z').click();
  await page.getByRole('alert').getByText('The process imports shipping.wsdl').waitFor();
});

pageTest('links that wait on each other are marked in the diagram', async (page) => {
  await page.getByRole('button', { name: /Freight quote/ }).click();
  // A problem under the pointer would be the only one painted.
  await page.mouse.move(0, 0);
  await verdictIs(page, 'completes', 'violated');
  for (const link of ['route-known', 'price-known']) {
    await element(page, link).and(page.locator('[class*="problem-"]')).waitFor({ state: 'attached' });
  }
  await screenshot(page, 'bpel links');
  await button(page, 'Show this run').click();
  await endsAs(page, 'stuck');
});

pageTest('a rule colors the process, and a link opens it again at the same step', async (page) => {
  await open(page, SHIPPING, WSDL);
  await tab(page, 'Rules');
  await button(page, 'Pick a task').click();
  await element(page, 'Send_notice').click();
  await verdictIs(page, 'property', 'violated');
  await button(page, 'Step').click();
  await isAt(page, 1);
  const link = await copiedLink(page);
  const other = await page.context().newPage();
  await other.goto(link);
  await element(other, 'Send_notice').and(other.locator('.colored-red')).waitFor();
  await isAt(other, 1);
});

pageTest('processes of the corpus are drawn and checked', needsCorpus, async (page) => {
  const every = Number(process.env.FAULTLINE_EVERY ?? 27);
  const files = readdirSync(join(corpus, 'bpel'), { recursive: true }).filter((name) => name.endsWith('.bpel'));
  for (const file of files.sort().filter((_, index) => index % every === 0)) {
    await open(page, join(corpus, 'bpel', file));
    await page.locator('[data-check="completes"]:is([data-verdict="holds"], [data-verdict="violated"])').waitFor();
    assert.equal(await page.getByRole('alert').count(), 0, file);
    if (every === 1) await screenshot(page, `bpel ${file}`);
    await page.locator('.brand').click();
  }
});
