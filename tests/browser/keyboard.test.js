import { downloaded, fileOf, open, pageTest } from './harness.js';
import { example } from './models.js';
import { button, endsAs, isAt, pressOn, tokensAre, verdictIs } from './stepper.js';

const isBehindTheFocus = (control) =>
  !!(document.activeElement.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_PRECEDING);

/** Tabs toward the control until it has the focus, and presses Enter. */
async function reach(page, control) {
  await control.waitFor();
  for (let tabs = 0; !(await control.and(page.locator(':focus')).count()); tabs++) {
    if (tabs > 150) throw new Error(`Tab does not reach ${control}`);
    await page.keyboard.press((await control.evaluate(isBehindTheFocus)) ? 'Shift+Tab' : 'Tab');
  }
  await page.keyboard.press('Enter');
}

pageTest('a run is made, questioned, charted and saved by keyboard alone', async (page) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await reach(page, page.getByRole('button', { name: 'Travel booking' }));
  await isAt(page, 0);
  await press('ArrowRight', '1', 'n');
  await isAt(page, 3);
  await pressOn(page, 'e', 'flight');
  await pressOn(page, 'd', 'hotel');
  await pressOn(page, 'e', 'car');
  await tokensAre(page, ['Ask_Wait', 'Needs_Flight', 'Needs_Car']);

  await pressOn(page, 'w', 'Tickets received');
  await page.getByText(/can still come/).waitFor();
  await press('Escape');
  await pressOn(page, 'b', 'Take payment');
  await press(']', ']', ']', 'p');
  await page.getByText('Paused at the breakpoint').waitFor();
  await pressOn(page, 'd', 'Take payment');
  await tokensAre(page, ['Ask_Wait', 'Pay_Tickets']);
  await press('Escape', 'x');
  await endsAs(page, 'finished');

  await press('m');
  await page.locator('.chart .arrow[data-element=TicketMessage]').waitFor({ state: 'attached' });
  await press('s');
  await page.locator('[aria-label="Scenario name"]:focus').waitFor();
  await page.keyboard.type('Flight and car');
  await press('Enter');
  await page.locator('[data-scenario="Flight and car"][data-result=holds]').waitFor();
  await press('Home');
  await tokensAre(page, []);
  await pressOn(page, 't', 'Book hotel');
  await tokensAre(page, ['Ask_Wait', 'Needs_Hotel']);
  await press('Escape', 'ArrowLeft');
  await isAt(page, 3, 4);
  await press('r');
  await isAt(page, 0);
  await reach(page, page.getByRole('button', { name: 'Generate scenarios' }));
  await page.getByText('100% covered').waitFor();
});

pageTest('states, the dooming step, branches, scenario files and fixes are reached by keyboard alone', async (page) => {
  await open(page, example('order-shipping'));
  await reach(page, page.locator('.explorer summary'));
  await page.getByText('A state is one way').waitFor();
  await reach(page, button(page, 'Show me how'));
  await endsAs(page, 'stuck');
  await button(page, 'Back to where it went wrong').waitFor();
  await page.keyboard.press('j');
  await endsAs(page, 'running');
  await reach(page, page.locator('.offer[data-color=green]').first());
  await page.keyboard.press('n');
  await endsAs(page, 'finished');
  await reach(page, page.getByRole('button', { name: /Other branch/ }));
  await page.keyboard.press('End');
  await endsAs(page, 'stuck');

  await reach(page, button(page, 'Save this run'));
  const file = await downloaded(page, () => reach(page, button(page, 'Export all scenarios')));
  await reach(page, page.getByRole('button', { name: /^Delete / }));
  await page.locator('[data-scenario]').waitFor({ state: 'detached' });
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), reach(page, button(page, 'Import'))]);
  await chooser.setFiles(fileOf(file));
  await page.locator('[data-scenario]').waitFor();

  await reach(page, page.getByRole('tab', { name: 'Run' }));
  await page.keyboard.press('ArrowLeft');
  await reach(page, button(page, 'Apply fix').first());
  await verdictIs(page, 'completes', 'holds');
});
