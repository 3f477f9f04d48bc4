// A reload, a link and a self-contained file each bring back what decides the verdicts, and the view.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { labelled, saved } from './editor.js';
import { corpus, downloaded, element, needsCorpus, open, pageTest, pick, retype, tab } from './harness.js';
import { example, file, flows, process } from './models.js';
import { button, isAt, move, pressOn, verdictIs } from './stepper.js';
import { copiedLink, fragmentOf, inFreshProfile, visit } from './views.js';

/** Looks at the page, then after a reload, then at a link that is made after that. */
async function isKept(page, look) {
  await look(page);
  await page.reload();
  await look(page);
  await inFreshProfile(page, await copiedLink(page), look);
}

const openExample = (page, title) => page.getByRole('button', { name: title }).click();

const TWO_ITEMS = {
  name: 'two.owfn',
  text: `PLACE INTERNAL a, b, c; INPUT go; OUTPUT item; INITIALMARKING a; FINALMARKING c;
TRANSITION s CONSUME a, go; PRODUCE b, item; TRANSITION r CONSUME b; PRODUCE c, item;`,
};

pageTest("a service's message bound, its guideline and the partner that was tried are kept", async (page) => {
  await open(page, TWO_ITEMS);
  await tab(page, 'Partners');
  await verdictIs(page, 'controllable', 'violated');
  await page.getByText('Goal and message bound').click();
  await retype(page.getByLabel('Message bound'), '2');
  await button(page, 'Operating guideline').click();
  const partner = `PLACE INTERNAL a, b, c, d; INPUT item; OUTPUT go; INITIALMARKING a; FINALMARKING d;
TRANSITION t CONSUME a; PRODUCE b, go; TRANSITION u CONSUME b, item; PRODUCE c; TRANSITION v CONSUME c, item; PRODUCE d;`;
  await pick(page, button(page, "Check a partner's file"), { name: 'taker.owfn', text: partner });
  await isKept(page, async (shown) => {
    await verdictIs(shown, 'controllable', 'holds');
    await verdictIs(shown, 'matches', 'holds');
    await shown.getByRole('region', { name: 'Operating guideline' }).waitFor();
  });
});

pageTest('reserved messages are kept, also while their panel has not been looked at again', async (page) => {
  await openExample(page, 'Smart home');
  await page.getByText('Messages that only a new service sends').click();
  await page.locator('#panel-admission').getByRole('checkbox').first().check();
  await tab(page, 'Problems');
  await page.reload();
  await isKept(page, async (shown) => {
    await tab(shown, 'Admission');
    await shown.getByText('Messages that only a new service sends (1)').waitFor();
  });
});

pageTest("a choreography's mailbox size and its peers are kept, and do not pass on to the next", async (page) => {
  await open(page, example('e-booking'));
  await retype(page.getByLabel('Mailbox size'), '1');
  await page.getByLabel('They must send').selectOption('no-less');
  await button(page, 'Show the peers').click();
  const settings = (shown) =>
    Promise.all(['Mailbox size', 'They must send'].map((it) => shown.getByLabel(it).inputValue()));
  await isKept(page, async (shown) => {
    await shown.getByRole('region', { name: 'The peers' }).waitFor();
    assert.deepEqual(await settings(shown), ['1', 'no-less']);
  });
  await open(page, example('e-booking-revised'));
  assert.deepEqual(await settings(page), ['3', 'same']);
});

pageTest('a comparison is kept with its question and its hidden names, in a file too', async (page) => {
  await open(page, process('old', ['start A end']));
  await button(page, 'Compare').click();
  await pick(page, button(page, 'Choose a file…'), process('new', ['start A B end']));
  await page.getByLabel('What to compare').selectOption('traces');
  await button(page, 'Hide these').click();
  const look = (shown) => shown.getByText('They have the same sequences').first().waitFor();
  await isKept(page, look);
  await inFreshProfile(page, await downloaded(page, () => button(page, 'Download HTML').click()), async (fresh) => {
    await look(fresh);
    await fresh.getByLabel('What to compare').selectOption('no-less');
    await fresh.reload();
    await fresh.getByText('No sequence is lost').waitFor();
  });
});

pageTest('the shown process, its zoom, the chart and breakpoints are kept', async (page) => {
  const call = { Call: '<callActivity id="Call" name="Call" calledElement="inner"/>' };
  const inner = `<process id="inner" name="Inner">${flows(['start2 Deep end2'])}</process>`;
  await open(page, file('nested', `<process id="outer">${flows(['start Call end'], call)}</process>${inner}`));
  await move(page, 'start');
  await pressOn(page, 'b', 'Deep');
  await page.keyboard.press('m');
  await page.getByLabel('Diagram', { exact: true }).selectOption({ label: 'Inner' });
  await labelled(page, 'Deep').waitFor();
  await button(page, 'Zoom out').click();
  await button(page, 'Zoom out').click();
  const look = async (shown) => {
    await shown.getByRole('region', { name: 'Sequence chart' }).waitFor();
    await shown.locator('.diagram .breakpoint').waitFor();
    await isAt(shown, 1);
    await element(shown, 'Deep').waitFor();
  };
  await look(page);
  const before = await element(page, 'Deep').boundingBox();
  await page.reload();
  await look(page);
  const after = await element(page, 'Deep').boundingBox();
  for (const key in before) assert.ok(Math.abs(before[key] - after[key]) < 3, `${key}: ${before[key]}, ${after[key]}`);
  await inFreshProfile(page, await copiedLink(page), look);
});

pageTest('each diagram of a file, and the inside of a subprocess, is kept', needsCorpus, async (page) => {
  for (const path of ['miwg/Reference/C.4.0.bpmn', 'faults/files/sub.bpmn']) {
    await open(page, join(corpus, path));
    await page.getByLabel('Diagram', { exact: true }).selectOption('1');
    await isKept(page, (shown) =>
      shown.waitForFunction(() => document.querySelector('.switcher select')?.value === '1'),
    );
  }
});

pageTest('a counterexample is kept with what it shows', async (page) => {
  await open(page, example('order-shipping'));
  await button(page, 'Show me how').first().click();
  await isKept(page, (shown) => element(shown, 'Ready').and(shown.locator('.culprit')).waitFor());
});

pageTest(
  'a damaged part is named and left out, and the address forgets a link that is no longer shown',
  async (page) => {
    const parts = { breakpoints: 7, panel: 'run', ofALaterRelease: true };
    await visit(
      page,
      fragmentOf(JSON.stringify({ version: 2, files: [example('order-shipping')], options: {}, parts })),
    );
    await page.getByRole('alert').getByText('was left out: breakpoints').waitFor();
    await page.getByRole('tab', { name: 'Run', selected: true }).waitFor();
    await open(page, example('travel-booking'));
    assert.doesNotMatch(page.url(), /#/);
  },
);

pageTest('a saved diagram keeps the settings that decide its verdicts, until they are taken back', async (page) => {
  await open(page, process('retry', ['start A xor1 B end', 'xor1 A']));
  await tab(page, 'Rules');
  await button(page, 'Type it').click();
  await page.locator('.composer textarea').fill('<> B');
  await verdictIs(page, 'property', 'holds');
  await button(page, 'Save rule').click();
  for (const [isUnfair, verdict] of [
    [true, 'violated'],
    [false, 'holds'],
  ]) {
    await page.getByLabel('unfair').setChecked(isUnfair);
    await verdictIs(page, 'rule: <> B', verdict);
    const text = await saved(page);
    assert.equal(text.includes('version="2"'), isUnfair);
    await open(page, { name: `${verdict}.bpmn`, text });
    await tab(page, 'Rules');
    await verdictIs(page, 'rule: <> B', verdict);
  }
});
