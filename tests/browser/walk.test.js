// Seeded walks over the page's own controls. After each action there is no error in the console, the verdicts are those
// of the text that Save gives, that text is what is drawn, and a reload brings back the same view.
//
// FAULTLINE_WALKS=100-140 takes other walks, and FAULTLINE_WALK_STEPS=50 longer ones.
import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/shell.js';
import { choose, corpus, fileOf, isFault, needsCorpus, pageTest } from './harness.js';
import { act } from './walk/actions.js';
import { countCalls, keepsItsPromises, quiet } from './walk/promises.js';

const [FIRST, LAST = FIRST] = (process.env.FAULTLINE_WALKS ?? '1-2').split('-').map(Number);
const STEPS = Number(process.env.FAULTLINE_WALK_STEPS ?? 12);

/** Larger files only make a walk slow. */
const MOST_BYTES = 40_000;

function modelsIn(folder) {
  const paths = readdirSync(folder, { recursive: true })
    .sort()
    .map((path) => join(folder, path));
  return paths.filter((path) => /\.(bpmn|owfn|pnml|bpel)$/.test(path) && statSync(path).size < MOST_BYTES);
}

const examples = modelsIn(join(root, 'www/examples'));
const realFiles = () => ['miwg', 'collaborations', 'deployed'].flatMap((name) => modelsIn(join(corpus, name)));

/** Park and Miller's generator. */
function seeded(seed) {
  let state = (seed * 2_654_435_761) % 2_147_483_647 || 1;
  const below = (count) => Math.floor(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * count);
  return { below, pick: (list) => list[below(list.length)] };
}

for (let seed = FIRST; seed <= LAST; seed++) {
  const startsOnRealFile = seed % 2 === 0;
  pageTest(`walk ${seed} keeps every promise`, startsOnRealFile ? needsCorpus : {}, async (page, t) => {
    const starts = startsOnRealFile ? realFiles() : examples;
    const [chance, errors] = [seeded(seed), []];
    page.context().on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.context().on('weberror', (event) => isFault(event.error()) && errors.push(event.error().stack));
    page.on('filechooser', (chooser) => chooser.setFiles(fileOf(chance.pick(examples))));
    page.on('dialog', (dialog) => dialog.accept());
    await page.context().addInitScript(countCalls);
    await page.reload();
    const done = [];
    try {
      // Some real files are refused, which other tests are about.
      while (!(await page.locator('.workspace').count())) {
        done.push(chance.pick(starts));
        await choose(page, done.at(-1));
        await page.locator('.workspace, [role=alert]').first().waitFor();
        await quiet(page);
      }
      for (let step = 0; step < STEPS; step++) {
        done.push(await act(page, chance));
        await keepsItsPromises(page);
        assert.deepEqual(errors, []);
      }
    } catch (error) {
      t.diagnostic(done.join('; '));
      throw error;
    }
  });
}
