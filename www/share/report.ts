/** All findings as one page to print. */

import type { SavedRule, Trace } from '../../pkg/faultline';
import { faultyIds, overallVerdict } from '../colors/meanings';
import type { Picture } from '../colors/picture';
import { asAddress } from '../colors/pictureFiles';
import { ruleTitle } from '../colors/state';
import { type Item, itemsOf, withConsequences } from '../problems/findings';
import { model } from '../store/model';
import { baseName, nameOf, withPhrases } from '../store/names';
import { ruleText } from '../store/view';
import type { Call } from '../worker/connection';
import { type Add, newPage, pageText } from './page';

const STYLE = `
body { max-width: 60em; margin: 2em auto; padding: 0 1em; color: #1b2130; font: 11pt/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin-bottom: 0 } h2 { margin-top: 1.6em; border-bottom: 1px solid #b4bcca; break-after: avoid }
h3 { margin: 1em 0 0; font-size: 1em; break-after: avoid } p { margin: .2em 0 } section, img { break-inside: avoid }
img { max-width: 100%; max-height: 22cm; margin-top: 1em } small { color: #5b6577 }
.violated h3 { color: #b71c1c } .holds h3 { color: #1b5e20 } .warning h3 { color: #8a4c00 }
@media print { body { max-width: none; margin: 0 } }`;

const LEVELS: Record<Item['level'], string> = {
  violated: '✕ Violated',
  warning: '! Warning',
  note: 'Note',
  unknown: '? Unknown',
  holds: '✓ Holds',
};

/** A longer run shows its end, where it goes wrong. */
const STEPS_SHOWN = 60;

function runInWords({ steps, loopStart }: Trace): string {
  const texts = steps.map(({ text }, index) => (index === loopStart ? `(from here on forever) ${text}` : text));
  const shown = texts.slice(-STEPS_SHOWN);
  if (texts.length > STEPS_SHOWN) shown.unshift(`(${texts.length - STEPS_SHOWN} earlier steps)`);
  return `Run: ${shown.join(' → ')}`;
}

/** The worst come first. */
function addItems(add: Add, body: Element, heading: string, items: Item[]): void {
  if (items.length) add(body, 'h2', heading);
  for (const [level, label] of Object.entries(LEVELS)) {
    for (const { title, finding } of items.filter((item) => item.level === level)) {
      const section = add(body, 'section');
      section.className = level;
      add(section, 'h3', `${label}: ${title}`);
      add(section, 'p', finding.message);
      if (finding.run) add(section, 'small', runInWords(finding.run));
    }
  }
}

function addList(add: Add, body: Element, title: string, lines: readonly string[]): void {
  if (!lines.length) return;
  add(body, 'h2', title);
  const list = add(body, 'ul');
  for (const line of lines) add(list, 'li', line);
}

async function checkItems(call: Call): Promise<Item[]> {
  const { problems, otherChecks } = itemsOf(await call('check'), model.peek()?.files[0]?.name);
  return [...problems.flatMap(withConsequences), ...otherChecks];
}

async function peerItems(call: Call): Promise<Item[]> {
  const checks = model.peek()?.kind === 'choreography' ? await call('realize', {}) : [];
  return checks.map(({ title, finding }) => ({ title, level: finding.verdict, finding }));
}

/** The saved rules, and the active one if it is not among them. */
async function ruleItems(call: Call): Promise<Item[]> {
  const { rules } = (await call('dataOverview')).declarations;
  const active = ruleText.peek();
  if (active && rules.every(({ text }) => text !== active)) rules.push({ name: ruleTitle.peek(), text: active });
  const judge = async ({ name, text }: SavedRule): Promise<Item> => {
    const { finding, remark = '' } = await call('checkSavedRule', text);
    const statement = name === text ? '' : `Rule: ${withPhrases(text)}.`;
    const message = `${statement} ${finding.message} ${withPhrases(remark)}`.trim();
    return { title: withPhrases(name || text), level: finding.verdict, finding: { ...finding, message } };
  };
  return Promise.all(rules.map(judge));
}

async function choices(call: Call): Promise<string[]> {
  const colors = await call('colors', ruleText.peek());
  const explain = async (id: string): Promise<string> =>
    colors.faulty.find(({ element }) => element === id)?.message ??
    (await call('explainColor', ruleText.peek(), id))?.message ??
    nameOf(id);
  const lines = await Promise.all(faultyIds(colors).map(explain));
  const overall = colors.start === 'green' ? undefined : overallVerdict(colors);
  return overall ? [`${overall.title} ${overall.text}`, ...lines] : lines;
}

export async function report(call: Call, picture: Picture): Promise<string> {
  const { assumptions = [], files = [] } = model.peek() ?? {};
  const { page, add } = newPage(`${baseName()}: findings`, 'img-src data:');
  add(page.head, 'style', STYLE);
  add(page.body, 'h1', `Findings for ${baseName()}`);
  const date = new Date().toLocaleDateString('en', { dateStyle: 'long' });
  add(page.body, 'small', `${files.map(({ name }) => name).join(', ')}, checked with Faultline on ${date}`);
  Object.assign(add(add(page.body, 'div'), 'img'), { src: asAddress(picture.svg), alt: 'The colored diagram' });
  addItems(add, page.body, 'Checks', await checkItems(call));
  addItems(add, page.body, 'Peers', await peerItems(call));
  addItems(add, page.body, 'Rules', await ruleItems(call));
  addList(add, page.body, `Faulty choices for: ${ruleTitle.peek()}`, await choices(call));
  addList(add, page.body, 'What was assumed', assumptions);
  return pageText(page);
}

/** The frame stays until the next report, because not every browser waits for the dialog. */
export function print(html: string): void {
  document.getElementById('printed-report')?.remove();
  const frame = Object.assign(document.createElement('iframe'), { id: 'printed-report', srcdoc: html, tabIndex: -1 });
  frame.style.cssText = 'position: fixed; width: 0; height: 0; border: 0';
  frame.onload = () => frame.contentWindow?.print();
  document.body.append(frame);
}
