import assert from 'node:assert/strict';
import { choose, downloaded, element, fileOf, open, pageTest, screenshot, tab } from './harness.js';
import { button, endsAs, move, tokensAre, verdictIs } from './stepper.js';
import { copiedLink } from './views.js';

const example = (page, title) => page.getByRole('button', { name: title }).click();
const card = (page, name) => page.getByRole('region', { name });
const body = (page, id) => element(page, id).locator('.djs-visual > :first-child');
const fillOf = (page, id) => body(page, id).evaluate((shape) => getComputedStyle(shape).fill);

pageTest('a workflow net is checked, stepped, colored and shared as a net', async (page) => {
  await example(page, 'Insurance claim');
  await verdictIs(page, 'completes', 'violated');
  assert.equal(await body(page, 'claim').evaluate((shape) => shape.tagName), 'circle');
  await screenshot(page, 'net problems');
  await tab(page, 'Run');
  await tokensAre(page, ['claim']);
  await move(page, 'register');
  await tokensAre(page, ['to_policy', 'to_damage']);
  await button(page, 'Color the choices').click();
  await element(page, 'reject').and(page.locator('.colored-red')).waitFor();
  await element(page, 'confirm').and(page.locator('.colored-green')).waitFor();
  await screenshot(page, 'net colors');
  await move(page, 'reject', 'assess');
  await endsAs(page, 'stuck');

  await tab(page, 'Share');
  assert.match((await downloaded(page, () => button(page, 'Download SVG').click())).text, /Assessed/);
  assert.match((await downloaded(page, () => button(page, 'Download .bpmn').click())).text, /parallelGateway/);
  const link = await copiedLink(page);
  const other = await page.context().newPage();
  await other.goto(link);
  await tokensAre(other, ['closed', 'assessed']);
});

pageTest('input, output, final and other places look different, and a bad name is refused', async (page) => {
  await open(page, 'www/examples/web-shop/shop.owfn');
  await tab(page, 'Rules');
  await screenshot(page, 'open net');
  const fills = await Promise.all(['order', 'parcel', 'closed', 'paid'].map((id) => fillOf(page, id)));
  assert.equal(new Set(fills).size, 4);
  await choose(page, { name: 'latin.owfn', buffer: Buffer.from('PLACE INTERNAL pr\xfcfen;', 'latin1') });
  await page.getByRole('alert').getByText('Save the file as UTF-8').waitFor();
});

pageTest('the smart home accepts one service, and shows the run for which it refuses the other', async (page) => {
  await example(page, 'Smart home');
  await card(page, 'interaction-check.owfn').getByText('Accepted').waitFor();
  const refused = card(page, 'sugar-monitor.owfn');
  await refused.getByText('Refused').waitFor();
  assert.equal(
    await refused.locator('[data-verdict=violated]').getAttribute('data-check'),
    'rule: No dose is forgotten',
  );
  await screenshot(page, 'admission');
  await page.reload();
  await button(page, 'Show it in the baseline').click();
  await tokensAre(page, ['Ask_to_Answer']);
  await tab(page, 'Admission');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Add a service').click()]);
  await chooser.setFiles(fileOf({ name: 'bad.owfn', text: 'PLACE a' }));
  await card(page, 'bad.owfn').getByRole('alert').waitFor();
});

pageTest('an adapter follows the typed rules, and opens together with its services', async (page) => {
  await example(page, 'Web shop');
  await verdictIs(page, 'adaptable', 'holds');
  await screenshot(page, 'adapter');
  const rules = page.getByLabel('Message rules');
  const written = await rules.inputValue();
  await rules.fill(written.replace('delay_notice -> agreement;', ''));
  await page.getByText('No rule takes').waitFor();
  await rules.fill('a -> b -> c');
  await page.getByRole('alert').getByText('Expected').waitFor();
  await rules.fill(written);
  assert.match((await downloaded(page, () => button(page, '.owfn').click())).text, /TRANSITION send_payment/);
  await button(page, 'Open them together').click();
  await page.getByText('No problems found').waitFor();
  await page.locator('.djs-shape', { hasText: /^Adapter$/ }).waitFor();
  await screenshot(page, 'adapter composed');
});

pageTest('a service that never answers is refused, also with its answers reserved', async (page) => {
  await example(page, 'Smart home');
  const text = `PLACE INTERNAL a, b; INPUT Check_Dose; INITIALMARKING a; FINALMARKING b;
    TRANSITION swallow CONSUME a, Check_Dose; PRODUCE b;`;
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Add a service').click()]);
  await chooser.setFiles(fileOf({ name: 'mute.owfn', text }));
  await card(page, 'mute.owfn').getByText('Refused').waitFor();
  await page.getByText('Messages that only a new service sends').click();
  await page.getByLabel('dose safe').check();
  await page.getByLabel('dose conflict').check();
  await page.getByTitle('This needs a service that sends').first().waitFor();
  await card(page, 'interaction-check.owfn').getByText('Accepted').waitFor();
  await card(page, 'mute.owfn').getByText('Refused').waitFor();
  await screenshot(page, 'admission reserved');
});
