// Driving the modeler.
import { doubleClick, downloaded, element } from './harness.js';
import { button } from './stepper.js';

export async function startEditing(page) {
  await button(page, 'Edit').click();
  await page.locator('.djs-palette').waitFor();
  await page.locator('.djs-shape').first().waitFor();
}

/** Clicks an entry of the small menu beside an element, which is selected first unless it is already. */
export async function act(page, id, action) {
  if (id) await element(page, id).click();
  await page.locator(`.djs-context-pad.open [data-action="${action}"]`).click();
}

export async function changeType(page, id, entry) {
  await act(page, id, 'replace');
  await page.locator(`.djs-popup [data-id="${entry}"]`).click();
}

/** Types into the label that is being edited. */
export async function name(page, text) {
  await page.locator('.djs-direct-editing-content').fill(text);
  await page.keyboard.press('Enter');
}

export async function rename(page, id, text) {
  await doubleClick(element(page, id));
  await name(page, text);
}

export const isUnsaved = (page, wanted = true) => page.locator(`[data-unsaved="${wanted}"]`).waitFor();

export const saved = async (page) => (await downloaded(page, () => button(page, 'Save').click())).text;

export const labelled = (page, text) => page.locator('.stage > .diagram .djs-element', { hasText: text }).first();

/** The modeler ignores a click that comes right after a drag, so this clicks until it counts. */
export async function select(shape, position) {
  do await shape.click({ position });
  while (!(await shape.evaluate((drawn) => drawn.classList.contains('selected'))));
}

/** Drags a shape by its middle, or by the given point in it. */
export async function drag(page, shape, dx, dy, from) {
  const box = await shape.boundingBox();
  const [x, y] = [box.x + (from?.x ?? box.width / 2), box.y + (from?.y ?? box.height / 2)];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 6 });
  await page.mouse.up();
}
