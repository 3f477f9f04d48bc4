// Work is never lost: not to another tab, a closed one, an encoding, or a look at something else.
import assert from 'node:assert/strict';
import { act, isUnsaved, labelled, rename, saved, startEditing } from './editor.js';
import { doubleClick, downloaded, element, newTab, open, pageTest, screenshot, tab } from './harness.js';
import { example, process } from './models.js';
import { button, eventually, isAt, move, verdictIs } from './stepper.js';

const shipping = example('order-shipping');

async function renameAndKeep(page, id, text) {
  await page.bringToFront();
  await rename(page, id, text);
  await page.waitForFunction((text) => Object.values(localStorage).join().includes(text), text);
}

/** For each stored draft, which of the words it has. */
const draftsWith = (page, words) =>
  page.evaluate((words) => {
    const drafts = Object.entries(localStorage).filter(([key]) => key.includes('.draft.'));
    return drafts.map(([, text]) => words.filter((word) => text.includes(word)).join(' ')).sort();
  }, words);

async function twoTabsOnOneDraft(page) {
  await open(page, shipping);
  await startEditing(page);
  await renameAndKeep(page, 'Pack', 'Shared');
  const other = await newTab(page);
  await button(other, 'Go on with it').click();
  await other.locator('.djs-palette').waitFor();
  return other;
}

pageTest('two tabs that change one draft each keep their own', async (page) => {
  const other = await twoTabsOnOneDraft(page);
  await renameAndKeep(other, 'Ship', 'Second');
  await renameAndKeep(page, 'Book', 'First');
  await eventually(() => draftsWith(page, ['Shared', 'First', 'Second']), ['Shared First', 'Shared Second']);
  await Promise.all([isUnsaved(page), isUnsaved(other)]);
  await saved(page);
  await eventually(() => draftsWith(page, ['First', 'Second']), ['Second']);
});

pageTest('saving or discarding a draft in one tab takes nothing from another', async (page) => {
  const other = await twoTabsOnOneDraft(page);
  await renameAndKeep(other, 'Ship', 'Second');
  await saved(other);
  await button(other, 'Faultline').click();
  await button(other, 'Discard these changes').click();
  await button(other, 'Discard').click();
  await other.getByText('is open in another tab').waitFor();
  await isUnsaved(page);
  assert.deepEqual(await draftsWith(page, ['Shared', 'Second']), ['Shared']);
});

pageTest('a draft that does not fit in the storage is said to be in danger, and can still be saved', async (page) => {
  await open(page, shipping);
  await page.evaluate(() => {
    for (let size = 1 << 22, count = 0; size > 64;) {
      try {
        localStorage.setItem(`filler ${count++}`, 'x'.repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await startEditing(page);
  await rename(page, 'Pack', 'Box');
  await page.getByRole('alert').getByText('save your changes before you close').waitFor();
  assert.match(await saved(page), /name="Box"/);
});

for (const [encoding, declared, mark] of [
  ['latin1', 'ISO-8859-1', ''],
  ['utf16le', 'UTF-16', '\ufeff'],
  ['utf8', 'UTF-8', '\ufeff'],
]) {
  pageTest(`a file in ${declared} is saved byte for byte until it is edited, and then as UTF-8`, async (page) => {
    const text = shipping.text.replace('UTF-8', declared).replace('Pack goods', 'Päckchen schnüren');
    const buffer = Buffer.from(mark + text, encoding);
    const bytes = async () => (await downloaded(page, () => page.keyboard.press('Control+s'))).bytes;
    await open(page, { name: 'coded.bpmn', buffer });
    await page.reload();
    await startEditing(page);
    assert.deepEqual(await bytes(), buffer);
    await rename(page, 'Ship', 'Über Land');
    assert.match(await saved(page), /^<\?xml[^>]*"UTF-8"[^]*Päckchen schnüren[^]*Über Land/);
    await button(page, 'Undo the last change').click();
    assert.deepEqual(await bytes(), buffer);
  });
}

async function typeName(page, id, text) {
  await doubleClick(element(page, id));
  await page.locator('.djs-direct-editing-content').fill(text);
}

pageTest('a name that is being typed outlives Ctrl+S, another file, a reload and the tab', async (page) => {
  await open(page, shipping);
  await startEditing(page);
  await typeName(page, 'Pack', 'Saved');
  assert.match((await downloaded(page, () => page.keyboard.press('Control+s'))).text, /name="Saved"/);
  await typeName(page, 'Ship', 'Dropped on');
  await open(page, example('travel-booking'));
  await button(page, 'Unsaved 1').click();
  await button(page, 'Go on with it').click();
  await labelled(page, 'Dropped on').waitFor();
  await page.locator('.djs-palette').waitFor();
  await typeName(page, 'Book', 'Reloaded');
  await page.reload();
  await labelled(page, 'Reloaded').waitFor();
  await isUnsaved(page);
  await typeName(page, 'Remind', 'Closed');
  const other = await newTab(page);
  await page.close();
  await button(other, 'Go on with it').click();
  await labelled(other, 'Closed').waitFor();
  assert.match(await saved(other), /"Saved"[^]*"Dropped on"[^]*"Closed"[^]*"Reloaded"/);
  await eventually(() => draftsWith(other, []), []);
});

pageTest('typed message rules are there after a look at the result, and in another tab', async (page) => {
  await page.getByRole('button', { name: 'Web shop' }).click();
  const rules = `${await page.getByLabel('Message rules').inputValue()}# mine`;
  await page.getByLabel('Message rules').fill(rules);
  await button(page, 'Open them together').click();
  await labelled(page, /^Adapter$/).waitFor();
  await screenshot(page, 'detour');
  await page.reload();
  await button(page, 'Back to shop.owfn').click();
  assert.equal(await page.getByLabel('Message rules').inputValue(), rules);
  const other = await newTab(page);
  await page.close();
  await button(other, 'Go on with it').click();
  assert.equal((await downloaded(other, () => button(other, 'Save the rules').click())).text, rules);
  assert.deepEqual(await draftsWith(other, []), []);
});

pageTest('a typed formula is there after a visit to the other forms, and a reload in one', async (page) => {
  await open(page, shipping);
  await tab(page, 'Rules');
  const show = (form) =>
    button(page, form)
      .click()
      .then(() => page.locator(`[aria-pressed=true]:text("${form}")`).waitFor());
  await show('Type it');
  await page.locator('.composer textarea').fill('Pack is followed by Ship');
  await show('Sentence');
  await show('Type it');
  await page.locator('.composer textarea').fill('[] (Pack -> X <> Ship)');
  await show('Sentence');
  await page.reload();
  await show('Chart');
  await show('Type it');
  assert.equal(await page.locator('.composer textarea').inputValue(), '[] (Pack -> X <> Ship)');
});

pageTest('the steps that an edit has made impossible are back when it is undone', async (page) => {
  await open(page, process('line', ['start A B C end']));
  await move(page, 'start', 'A', 'B', 'C');
  await startEditing(page);
  await act(page, 'B', 'delete');
  await button(page, 'Done').click();
  await isAt(page, 2);
  await page.keyboard.press('Control+z');
  await isAt(page, 4);
  await page.keyboard.press('Control+y');
  await isAt(page, 2);
  await move(page, 'C');
  await page.keyboard.press('Control+z');
  await tab(page, 'Run');
  await page
    .getByRole('button', { name: /Other branch/ })
    .or(page.locator('.timeline[data-length="4"]'))
    .first()
    .waitFor();
});

pageTest('the undo history is there after a look at a run of the old version', async (page) => {
  await open(page, process('choice', ['start xor1 A end', 'xor1 B end']));
  await button(page, 'Compare').click();
  await button(page, 'Keep this as the old version').click();
  await page.getByLabel('What to compare').selectOption('no-less');
  await startEditing(page);
  await rename(page, 'B', 'C');
  await verdictIs(page, 'compare', 'violated');
  await page.locator('[data-check=compare]').getByRole('button', { name: 'Show me how' }).click();
  await button(page, 'Back to choice.bpmn').click();
  await isUnsaved(page);
  await button(page, 'Undo the last change').click();
  await verdictIs(page, 'compare', 'holds');
  await isUnsaved(page, false);
});

pageTest('a double click adds or deletes one variable', async (page) => {
  await open(page, shipping);
  await tab(page, 'Rules');
  for (const name of ['first', 'second', 'third']) {
    await button(page, 'New variable').click();
    await page.getByRole('form', { name: 'Variable' }).getByLabel('Name').fill(name);
    await doubleClick(button(page, 'Save variable'));
    await button(page, `Edit ${name}`).waitFor();
  }
  await doubleClick(button(page, 'Delete first'));
  await button(page, 'Edit first').waitFor({ state: 'detached' });
  // A slow second click lands on the next variable.
  await button(page, 'Delete second').dispatchEvent('click', { detail: 2 });
  assert.deepEqual((await saved(page)).match(/(?<=variable name=")\w+/g), ['second', 'third']);
});
