// Files as real tools save them. This opens the reference models and every twenty-fifth other file; with FAULTLINE_EVERY=1
// it opens them all, which takes some minutes.
import assert from 'node:assert/strict';
import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { choose, corpus, needsCorpus, pageTest } from './harness.js';

const every = Number(process.env.FAULTLINE_EVERY ?? 25);

const REFERENCE_MODELS = [
  ...['A.1.0', 'A.2.0', 'A.2.1', 'A.3.0', 'A.4.0', 'A.4.1', 'B.1.0', 'B.2.0', 'C.1.0', 'C.1.1', 'C.2.0'],
  ...['C.3.0', 'C.4.0', 'C.5.0', 'C.6.0', 'C.7.0', 'C.8.0', 'C.8.1', 'C.9.0', 'C.9.1', 'C.9.2'],
].map((name) => `Reference/${name}.bpmn`);

/** One file for each way in which bpmn-js alone would draw too little. */
const HARD_TO_DRAW = [
  'Camunda Eclipse Plugin 3.0.0/A.4.1-export.bpmn',
  'iGrafx FlowCharter 2013 15.1.1.1580/B.2.0-roundtrip.bpmn',
  'Modelio 3.5/B.1.0-export.bpmn',
  'Open-BPMN 1.2.8_2/C.6.0-roundtrip.bpmn',
  'SAP Signavio Process Manager 19.9.0/B.1.0-roundtrip.bpmn',
  'SAP Signavio Process Manager 19.9.0/B.2.0-roundtrip.bpmn',
  'Visual Paradigm 11.1/A.4.0-roundtrip.bpmn',
];

const ALWAYS = [...REFERENCE_MODELS, ...HARD_TO_DRAW].map((path) => join('miwg', path));

function wellFormedFiles() {
  const paths = ['miwg', 'vbpmn'].flatMap((folder) =>
    readdirSync(join(corpus, folder), { recursive: true }).map((path) => join(folder, path)),
  );
  const files = paths
    .filter((path) => path.endsWith('.bpmn'))
    .sort()
    .map((name) => ({ name, buffer: readFileSync(join(corpus, name)) }));
  const isMisdeclared = ({ buffer }) => /^<\?xml[^>]*UTF-8/i.test(buffer.toString('latin1', 0, 100)) && !isUtf8(buffer);
  return files.filter((file, index) => !isMisdeclared(file) && (index % every === 0 || ALWAYS.includes(file.name)));
}

/** In the page: turns to each diagram, and returns the alerts and the nodes that have a shape but are not drawn. */
async function survey(text) {
  const drawn = new Set();
  const switcher = document.querySelector('.switcher select');
  for (let index = 0; index < (switcher?.length ?? 1); index++) {
    if (index) Object.assign(switcher, { selectedIndex: index }).dispatchEvent(new Event('change'));
    await new Promise((resume) => setTimeout(resume));
    document.querySelectorAll('.djs-shape').forEach((shape) => drawn.add(shape.dataset.elementId));
  }
  const xml = [...new DOMParser().parseFromString(text, 'application/xml').querySelectorAll('*')];
  const placed = new Set(
    xml.filter((one) => one.localName === 'BPMNShape').map((one) => one.getAttribute('bpmnElement')),
  );
  const nodes = xml.filter(
    (one) => /^task$|Task$|Event$|Gateway$/.test(one.localName) && /BPMN.*MODEL/.test(one.namespaceURI),
  );
  const missing = nodes.map((node) => node.id).filter((id) => placed.has(id) && !drawn.has(id));
  const alerts = [...document.querySelectorAll('[role=alert]')];
  alerts.forEach((alert) => alert.querySelector('button')?.click());
  document.querySelector('.brand').click();
  return [...alerts.map((alert) => alert.textContent), ...(missing.length ? [`Not drawn: ${missing}`] : [])];
}

function isSettled() {
  const has = (selector) => document.querySelector(selector);
  return has('[role=alert]') || (has('[data-check]') && has('.djs-element, .nothing-drawn') && has('[data-position]'));
}

async function faultsOf(page, file) {
  await choose(page, file);
  await page.waitForFunction(isSettled, null, { timeout: 90_000 });
  return page.evaluate(survey, file.buffer.toString('latin1'));
}

pageTest('real files are drawn and checked without an error', needsCorpus, async (page, t) => {
  const [files, faults] = [wellFormedFiles(), []];
  for (const file of files) faults.push(...(await faultsOf(page, file)).map((fault) => `${file.name}: ${fault}`));
  t.diagnostic(`${files.length} files`);
  const notOpened = ALWAYS.filter((path) => files.every(({ name }) => name !== path));
  assert.deepEqual({ notOpened, faults }, { notOpened: [], faults: [] });
});
