// What a user might do next. Each action takes the page and a source of chance, and says what it did.
import { drag } from '../editor.js';
import { doubleClick } from '../harness.js';

/** They need a printer or a clipboard, take seconds, or end the walk on the start page. */
const LEFT_OUT = /^(Print|Copy|Download (HTML|PNG)|Send a file|Faultline|Play$|Dismiss)/;

const CONTROLS = [
  'button:enabled',
  'summary',
  'select',
  'textarea',
  'input:not([type=file], [type=range])',
  '.djs-context-pad.open .entry',
  '.djs-popup .entry',
].join();

const KEYS = 'ArrowRight ArrowRight ArrowLeft 1 2 n x r m Home End + 0 Escape Control+z Control+z Control+y'.split(' ');
const MODELER_KEYS = ['Delete', 'ArrowDown', 'Control+a ArrowRight', 'Control+z', 'Control+y'];

/** Those that are not covered by something else, once they are scrolled to. */
async function someOf(page, selector, chance) {
  const scope = (await page.locator('dialog[open]').count()) ? page.locator('dialog[open]') : page;
  const all = scope.locator(selector).filter({ visible: true });
  for (let tries = 0, count = await all.count(); count && tries < 5; tries++) {
    const one = all.nth(chance.below(count));
    if (
      await one.click({ trial: true, timeout: 700 }).then(
        () => true,
        () => false,
      )
    )
      return one;
  }
}

async function words(page, chance) {
  const names = await page.locator('.stage > .diagram .djs-shape .djs-label').allTextContents();
  const [a, b] = [chance.pick(names) ?? 'A', chance.pick(names) ?? 'B'];
  return chance.pick([`"${a}" is followed by "${b}"`, `[] ("${a}" -> <> "${b}")`, `<> ("${a}"`, 'paid', 'a <b> & "ü"']);
}

async function useControl(page, chance, selector = CONTROLS) {
  const control = await someOf(page, selector, chance);
  if (!control) return;
  const { tag, type, label, options } = await control.evaluate((it) => ({
    tag: it.localName,
    type: it.type,
    label: (it.ariaLabel || it.labels?.[0]?.textContent || it.textContent || it.title).trim().slice(0, 50),
    options: it.options?.length,
  }));
  if (LEFT_OUT.test(label)) return;
  if (tag === 'select') {
    const index = chance.below(options);
    return control.selectOption({ index }).then(() => `choose ${index} in "${label}"`);
  }
  if (!['text', 'textarea', 'number', 'search'].includes(type)) return control.click().then(() => `click "${label}"`);
  const text = type === 'number' ? String(1 + chance.below(3)) : await words(page, chance);
  await control.fill(text);
  await page.keyboard.press(chance.pick(['Enter', 'Tab']));
  return `type '${text}' into "${label}"`;
}

async function press(page, keys) {
  for (const key of keys.split(' ')) await page.keyboard.press(key);
  return `press ${keys}`;
}

const onShape = (verb, act) => async (page, chance) => {
  const shape = await someOf(page, '.stage > .diagram .djs-shape', chance);
  const id = await shape?.getAttribute('data-element-id');
  return shape && `${verb} ${id} ${(await act(page, shape, chance)) ?? ''}`;
};

const click = onShape('click', (page, shape) => shape.click());
const move = onShape('drag', (page, shape, chance) =>
  drag(page, shape, chance.below(120) - 60, chance.below(120) - 60),
);
const change = onShape('select', async (page, shape, chance) => {
  await shape.click();
  return press(page, chance.pick(MODELER_KEYS));
});
const rename = onShape('rename', async (page, shape, chance) => {
  await doubleClick(shape);
  if (await page.locator('.djs-direct-editing-content').count()) {
    await page.keyboard.type(`Step ${chance.below(100)}`);
    await page.keyboard.press('Enter');
  }
});

const within = (selector) => (page, chance) => useControl(page, chance, selector);
const inPanel = within(`:is(.side, .aside) :is(${CONTROLS})`);
const turn = within('[role=tab][aria-selected=false]');
const toggleEditing = within('.tools button:text-matches("Edit|Done")');
const key = (page, chance) => press(page, chance.pick(KEYS));
const reload = (page) => page.reload().then(() => 'reload');

/** Each stands as often as it should come. */
const ALWAYS = [useControl, useControl, inPanel, inPanel, inPanel, inPanel, inPanel, turn, turn, toggleEditing, click];
const STEPPING = [...ALWAYS, inPanel, inPanel, key, key, key, reload];
const EDITING = [
  ...ALWAYS,
  move,
  move,
  change,
  change,
  change,
  rename,
  rename,
  within('.djs-context-pad.open .entry'),
  within('.changes button:enabled'),
  reload,
];

export async function act(page, chance) {
  for (;;) {
    const isEditing = await page.locator('.djs-palette').count();
    const done = await chance.pick(isEditing ? EDITING : STEPPING)(page, chance);
    if (done) return done;
  }
}
