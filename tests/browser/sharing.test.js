import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/shell.js';
import { downloaded, needsClipboard, open, pageTest, screenshot, tab } from './harness.js';
import { example } from './models.js';
import { button, eventually, isAt, markedAre, move, tokensAre } from './stepper.js';
import { A_THEN_C, copiedLink, fragmentOf, inFreshProfile, legend, MERGING, openColored, visit } from './views.js';

const MARKUP = '</script><img src=x onerror=document.title=1><!--';
const MARKED_UP = {
  name: 'merging.bpmn',
  text: MERGING.text.replace('name="B"', `name="${MARKUP.replaceAll('<', '&lt;')}"`),
};

const saved = (page, label) => downloaded(page, () => button(page, label).click());

/** Colors a model that has markup in a name and in its rule's title, takes two steps, and turns to Share. */
async function prepare(page) {
  await openColored(page, MARKED_UP, A_THEN_C, `Not A then C ${MARKUP}`);
  await move(page, 'start', 'Take');
  await tab(page, 'Share');
}

async function isAsPrepared(page) {
  await legend(page).getByText(`Not A then C ${MARKUP}`).waitFor();
  await markedAre(page, 'colored-red', ['A', 'A_xor2', 'xor1_A']);
  await tokensAre(page, ['Take_xor1']);
}

pageTest('a link opens the same diagram, rule, step and views in a fresh profile', async (page) => {
  await prepare(page);
  await screenshot(page, 'share panel');
  await button(page, 'State space').click();
  await inFreshProfile(page, await copiedLink(page), async (fresh) => {
    await isAsPrepared(fresh);
    await fresh.locator('.state-space .current.faulty').waitFor();
  });
});

pageTest('a link that is cut, damaged, too new or too large says so, and the open diagram stays', async (page) => {
  await open(page, MERGING);
  const whole = fragmentOf(JSON.stringify({ version: 1, files: [MARKED_UP] }));
  for (const [fragment, words] of [
    [whole.slice(0, -20), 'was cut short: only 9'],
    [whole.slice(0, 5), 'was cut short.'],
    [`${whole.slice(0, 60)}AAAA${whole.slice(64)}`, 'is damaged'],
    [fragmentOf('{}', 2), 'another version'],
    [fragmentOf(Buffer.alloc(60 << 20)), 'more than 50 MB'],
  ]) {
    await visit(page, fragment);
    await page.getByRole('alert').getByText(words).waitFor();
  }
  await move(page, 'start');
  await visit(page, `${whole.slice(0, 80)}%0A${whole.slice(80)}.`);
  await isAt(page, 0);
  assert.equal(await page.getByRole('alert').count(), 0);
});

pageTest('there is no link that Firefox could not open', async (page) => {
  await open(page, { ...MERGING, text: `${MERGING.text}<!-- ${randomBytes(800_000).toString('base64')} -->` });
  await tab(page, 'Share');
  await page.getByText('which not every browser opens').waitFor();
  assert.ok(await button(page, 'Copy link').isDisabled());
});

pageTest('a long link comes with the offer of a file', async (page) => {
  await open(page, { ...MERGING, text: `${MERGING.text}<!-- ${randomBytes(9000).toString('hex')} -->` });
  await tab(page, 'Share');
  assert.equal((await saved(page, 'Send a file instead')).name, 'merging.html');
});

pageTest('the self-contained file works offline from disk, and can be shared on', async (page) => {
  await prepare(page);
  await inFreshProfile(page, await saved(page, 'Download HTML'), async (fresh) => {
    await isAsPrepared(fresh);
    await move(fresh, 'xor1_B');
    await tab(fresh, 'Share');
    await inFreshProfile(page, await saved(fresh, 'Download HTML'), (third) => tokensAre(third, ['xor1_B']));
  });
});

pageTest(
  'a picture has the colors, a legend and the rule, as SVG and PNG and on the clipboard',
  needsClipboard,
  async (page) => {
    await prepare(page);
    await inFreshProfile(page, await saved(page, 'Download SVG'), async (fresh) => {
      const text = await fresh.locator(':root').textContent();
      for (const words of ['Breaks the rule', 'Keeps the rule', 'Faulty choice', 'Rule: Not A then C </script><img'])
        assert.ok(text.includes(words), words);
      const box = fresh.locator('[data-element-id="A"] .djs-visual > rect');
      assert.equal(await box.evaluate((shape) => getComputedStyle(shape).stroke), 'rgb(183, 28, 28)');
    });
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download PNG').click()]);
    await download.saveAs(join(root, 'test-results', 'picture.png'));
    const png = readFileSync(await download.path());
    assert.ok(png.toString('latin1', 1, 4) === 'PNG' && png.readUInt32BE(16) > 1200);
    await button(page, 'Copy PNG').click();
    await eventually(() => page.evaluate(async () => (await navigator.clipboard.read())[0]?.types), ['image/png']);
    await button(page, 'Copy SVG').click();
    await eventually(() => page.evaluate(async () => (await navigator.clipboard.readText()).slice(0, 4)), '<svg');
  },
);

pageTest('the colored file opens in color in plain bpmn-js', async (page) => {
  await prepare(page);
  const { text } = await saved(page, 'Download .bpmn');
  await inFreshProfile(page, 'about:blank', async (fresh) => {
    await fresh.addScriptTag({ path: join(root, 'node_modules/bpmn-js/dist/bpmn-viewer.production.min.js') });
    const draw = async (xml) => {
      const { warnings } = await new globalThis.BpmnJS({ container: 'body' }).importXML(xml);
      return warnings.map(({ message }) => ({ message }));
    };
    const unexpected = ({ message }) => message !== 'unknown attribute <color:background-color>';
    assert.deepEqual((await fresh.evaluate(draw, text)).filter(unexpected), []);
    const stroke = (id) =>
      fresh.locator(`[data-element-id="${id}"] .djs-visual > :is(rect, path)`).evaluate((it) => it.style.stroke);
    assert.deepEqual(await Promise.all(['A', 'xor1_B'].map(stroke)), ['rgb(183, 28, 28)', 'rgb(27, 94, 32)']);
  });
});

pageTest('the report has every finding and the picture, and goes to the printer', async (page) => {
  await prepare(page);
  await inFreshProfile(page, await saved(page, 'Download report'), async (fresh) => {
    await fresh.getByText(`Violated: Not A then C ${MARKUP}`).waitFor();
    await fresh.getByText(`while taking the way to "${MARKUP}"`).waitFor();
    assert.equal(await fresh.locator('.holds').count(), 5);
    assert.ok(await fresh.getByAltText('The colored diagram').evaluate((image) => image.naturalWidth > 600));
    await screenshot(fresh, 'report');
  });
  await page.addInitScript(() => (window.print = () => (top.printed = document.title)));
  await button(page, 'Print report').click();
  await eventually(() => page.evaluate(() => window.printed), 'merging: findings');
});

pageTest('saved rules are in the report and stay in the colored file', async (page) => {
  const model = example('close-air-support');
  await open(page, model);
  await tab(page, 'Share');
  const [report, colored] = [await saved(page, 'Download report'), await saved(page, 'Download .bpmn')];
  const rules = [...model.text.matchAll(/<faultline:rule name="([^"]*)"/g)];
  const names = rules.map(([, name]) => name);
  assert.deepEqual(names, ['Fire is authorized only after both descriptions', 'Every request is answered']);
  for (const [markup, name] of rules) assert.ok(report.text.includes(name) && colored.text.includes(markup), name);
});
