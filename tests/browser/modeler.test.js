// The modeler on diagrams that break its rules, and on what it has no schema for.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { drag, isUnsaved, labelled, rename, saved, select, startEditing } from './editor.js';
import { corpus, element, needsCorpus, open, pageTest, screenshot, tab } from './harness.js';
import { example } from './models.js';
import { button, verdictIs } from './stepper.js';
import { legend } from './views.js';

const shipping = example('order-shipping');

const meaningOf = (text) => text.replace(/<bpmndi:BPMNDiagram[^]*/, '');

const shape = (id, x, y, width, height) =>
  `<bpmndi:BPMNShape bpmnElement="${id}"><dc:Bounds x="${x}" y="${y}" width="${width}" height="${height}"/></bpmndi:BPMNShape>`;
const edge = (id, x1, y1, x2, y2) =>
  `<bpmndi:BPMNEdge bpmnElement="${id}"><di:waypoint x="${x1}" y="${y1}"/><di:waypoint x="${x2}" y="${y2}"/></bpmndi:BPMNEdge>`;

/** Flows that lack a source, a target and both, one that leads into a start event, and a process without a pool. */
const flawed = (subject) => ({
  name: 'flawed.bpmn',
  text: `${shipping.text.match(/<bpmn:definitions[^>]*/)[0].replace('bpmn:definitions xmlns:bpmn', 'definitions xmlns')}>
<collaboration id="All"><participant id="Pool" name="Shop" processRef="Shop"/></collaboration>
<process id="Shop"><startEvent id="Start"/><dataObject id="Order"/><dataObjectReference id="Slip" dataObjectRef="Order"/>
<task id="A" name="Pack"><ioSpecification><dataInput id="In"/><inputSet/><outputSet/></ioSpecification>
<dataInputAssociation id="Read"><sourceRef>Slip</sourceRef><targetRef>In</targetRef></dataInputAssociation></task>
<sequenceFlow id="Back" sourceRef="A" targetRef="Start"/><sequenceFlow id="NoTarget" sourceRef="A"/>
<sequenceFlow id="NoSource" sourceRef="Gone" targetRef="A"/><sequenceFlow id="Neither"/></process>
<process id="Bare"><task id="B" name="Bill"/><task id="C" name="Cash"/><sequenceFlow id="B_C" sourceRef="B" targetRef="C"/></process>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="${subject}">
${shape('Pool', 0, 0, 600, 300)}${shape('Start', 80, 182, 36, 36)}${shape('A', 200, 160, 100, 80)}
${shape('B', 100, 360, 100, 80)}${shape('C', 300, 360, 100, 80)}${edge('B_C', 200, 400, 300, 400)}
${shape('Slip', 120, 40, 36, 50)}${edge('Read', 156, 90, 210, 160)}
${edge('Back', 200, 200, 116, 200)}${edge('NoTarget', 300, 200, 420, 200)}
${edge('NoSource', 250, 40, 250, 160)}${edge('Neither', 400, 80, 520, 80)}
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram></definitions>`,
});

/** Clicks a straight flow, which has no box to aim at. */
async function selectFlow(page, id) {
  const { x, y, width, height } = await element(page, id).boundingBox();
  do await page.mouse.click(x + width / 2, y + height / 2);
  while (!(await page.locator(`.djs-element.selected[data-element-id=${id}]`).count()));
}

for (const subject of ['All', 'Bare']) {
  pageTest(`moving changes nothing but the drawing, on a flawed diagram of ${subject}`, async (page) => {
    const model = flawed(subject);
    await open(page, model);
    await startEditing(page);
    await drag(page, element(page, 'Pool'), 40, -30, { x: 15, y: 40 });
    await drag(page, element(page, 'B'), 40, 30);
    await select(element(page, 'A'));
    await page.keyboard.press('Control+a');
    await page.keyboard.press('ArrowRight');
    await screenshot(page, `flawed diagram of ${subject}`);
    const text = await saved(page);
    assert.equal(meaningOf(text), meaningOf(model.text));
    const x = (id) => Number(text.match(new RegExp(`bpmnElement="${id}"[^]*? x="([-\\d.]+)"`))[1]);
    assert.ok(x('Pool') > 10 && x('B') > 110);
    assert.deepEqual([x('NoSource') - x('Pool'), x('Neither') - x('Pool')], [250, 400]);
  });
}

pageTest('each kind of loose flow can be selected and deleted, and so can the last pool', async (page) => {
  await open(page, flawed('All'));
  await startEditing(page);
  for (const id of ['NoSource', 'NoTarget', 'Neither']) {
    await selectFlow(page, id);
    await page.keyboard.press('Delete');
    assert.doesNotMatch(await saved(page), new RegExp(`"${id}"`));
  }
  await select(element(page, 'Pool'), { x: 15, y: 40 });
  await page.keyboard.press('Delete');
  assert.match(await saved(page), /<\/collaboration>\s*<process id="Bare"><task id="B"/);
});

pageTest('edits are kept on a diagram that names an empty process as its subject', needsCorpus, async (page) => {
  await open(page, join(corpus, 'miwg/Visual Paradigm 11.1/A.4.0-roundtrip.bpmn'));
  await startEditing(page);
  await drag(page, labelled(page, 'Task 1'), 10, 10);
  await select(labelled(page, 'Task 5'));
  await page.keyboard.press('Delete');
  const text = await saved(page);
  assert.doesNotMatch(text, /name="Task 5"/);
  assert.match(text, /<process id="process-WFP_6_1"((?!<\/process>)[^])*name="Task 1"/);
  assert.equal(await page.getByRole('alert').count(), 0);
});

pageTest('after a failure in the modeler, it says so and goes on from the last edit', async (page) => {
  page.context().removeAllListeners('weberror');
  await open(page, shipping);
  await startEditing(page);
  await rename(page, 'Pack', 'Before');
  await select(element(page, 'Book'));
  // The canvas fails while it removes the shape, in the middle of the command.
  await element(page, 'Book').evaluate((drawn) => {
    drawn.parentNode.parentNode.removeChild = () => {
      throw new Error('On purpose');
    };
  });
  await page.keyboard.press('Delete');
  await page.getByRole('alert').getByText('That edit could not be made').waitFor();
  await screenshot(page, 'failed edit');
  await element(page, 'Paid_Book').waitFor({ state: 'attached' });
  await rename(page, 'Ship', 'After');
  assert.equal(
    meaningOf(await saved(page)),
    meaningOf(shipping.text).replace('Pack goods', 'Before').replace('Ship goods', 'After'),
  );
});

pageTest("cutting, copying and pasting keep a vendor's attributes and elements", async (page) => {
  const inside = `<bpmn:extensionElements><v:io><v:in name="a">1 &lt; 2</v:in></v:io></bpmn:extensionElements>
    <bpmn:multiInstanceLoopCharacteristics v:collection="parcels" />`;
  const text = shipping.text
    .replace('<bpmn:definitions', '$& xmlns:v="urn:vendor"')
    .replace('name="Pack goods">', `name="Pack goods" v:assignee="Ann">${inside}`);
  await open(page, { name: 'vendored.bpmn', text });
  await startEditing(page);
  const { x, y, height } = await element(page, 'Book').boundingBox();
  await select(element(page, 'Pack'));
  await page.keyboard.press('Control+x');
  assert.doesNotMatch(await saved(page), /v:assignee/);
  for (const [count, dx] of [
    [1, 0],
    [2, -200],
  ]) {
    await page.mouse.click(x + dx, y + 3.5 * height);
    await page.keyboard.press('Control+v');
    await page.mouse.move(x + dx, y + 3 * height, { steps: 3 });
    await page.mouse.click(x + dx, y + 3 * height);
    const pasted = await saved(page);
    for (const part of ['v:assignee="Ann"', '<v:in name="a">1 &lt; 2</v:in>', 'v:collection="parcels"'])
      assert.equal(pasted.split(part).length - 1, count, part);
    assert.equal(pasted.split('<bpmn:userTask id="Pack"').length - 1, 1);
  }
});

pageTest('saved, active and half-written rules follow a renamed task, and its undoing', async (page) => {
  await open(page, 'tests/stored/1/parcels.bpmn');
  await tab(page, 'Rules');
  await button(page, 'New rule').click();
  await button(page, 'Type it').click();
  await page.locator('.composer textarea').fill('"Ship goods" happens only after "Book payment"');
  await button(page, 'Sentence').click();
  await verdictIs(page, 'property', 'holds');
  await startEditing(page);
  await rename(page, 'Ship', 'Send it');
  const allName = async (name) => {
    await page.getByText(`[] ("${name}" -> paid)`).waitFor();
    await legend(page).getByText(name).first().waitFor();
    await verdictIs(page, 'rule: Only paid orders ship', 'holds');
    await verdictIs(page, 'property', 'holds');
  };
  await allName('Send it');
  await button(page, 'Undo the last change').click();
  await allName('Ship goods');
  await isUnsaved(page, false);
});

pageTest('rules and conditions follow a renamed variable', async (page) => {
  await open(page, 'tests/stored/1/parcels.bpmn');
  await tab(page, 'Rules');
  await button(page, 'Colors').click();
  await button(page, 'Edit paid').click();
  await page.getByRole('form', { name: 'Variable' }).getByLabel('Name').fill('is settled');
  await button(page, 'Save variable').click();
  await page.getByText('[] ("Ship goods" -> |is settled|)').waitFor();
  await verdictIs(page, 'rule: Only paid orders ship', 'holds');
  await page.locator('.legend[data-start=green]').waitFor();
  assert.match(await saved(page), />not\(is settled\)</);
});
