import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { choose, element, open, pageTest, retype, screenshot, tab } from './harness.js';
import { example, file, flows, process, times } from './models.js';
import { about, button, endsAs, eventually, isAt, markedAre, move, tokensAre, verdictIs } from './stepper.js';

const violated = (page) =>
  page.locator('[data-verdict=violated]').evaluateAll((found) => found.map((one) => one.dataset.check).sort());

pageTest('each example shows the fault that it was drawn for', async (page) => {
  const faults = {
    'Order shipping': ['completes'],
    'Invoice approval': ['ends-once', 'safe'],
    'Contract review': ['completes'],
    'Quote request': ['messages-delivered'],
    'New employee': ['no-dead-activities'],
    'Travel booking': [],
  };
  for (const [title, checks] of Object.entries(faults)) {
    await page.getByRole('button', { name: title }).click();
    await eventually(() => page.locator('[data-check]').count(), 5);
    assert.deepEqual(await violated(page), checks, title);
    await screenshot(page, title);
    await button(page, 'Faultline').click();
  }
});

pageTest('a problem is marked on the diagram, and one click puts the tokens where it goes wrong', async (page) => {
  await open(page, example('order-shipping'));
  await page.locator('.problem-violated[data-element-id=Ready]').waitFor();
  assert.match(await page.locator('[data-check=completes]').innerText(), /Ready to ship.*Paid\?/s);
  await button(page, 'Show me how').click();
  await endsAs(page, 'stuck');
  await tokensAre(page, ['Pack_Ready']);
  await button(page, 'Reset').click();
  await isAt(page, 0);
});

pageTest('a file is opened by dropping it anywhere', async (page) => {
  const dataTransfer = await page.evaluateHandle(({ name, text }) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], name));
    return transfer;
  }, example('invoice-approval'));
  await page.dispatchEvent('h1', 'dragover', { dataTransfer });
  await page.getByText('Drop to open').waitFor();
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
  await verdictIs(page, 'safe', 'violated');
});

pageTest('a bad file gets a message with its line, and the page keeps what it had', async (page) => {
  await open(page, example('order-shipping'));
  await move(page, 'Ordered');
  const cutOff = example('order-shipping').text.split('\n').slice(0, 9).join('\n');
  const cases = [
    ['empty.bpmn', '', /empty\.bpmn.*is empty/],
    ['cut.bpmn', cutOff, /cut\.bpmn.*Line 9.*cut off/],
    ['page.bpmn', '<?xml version="1.0"?>\n<html/>', /page\.bpmn.*Line 2.*not a BPMN/],
    ['notes.bpmn', 'Dear all', /notes\.bpmn.*Line 1.*not a BPMN/],
  ];
  for (const [name, text, message] of cases) {
    await choose(page, { name, text });
    await page.getByRole('alert').filter({ hasText: message }).waitFor();
    await button(page, 'Dismiss').click();
  }
  await verdictIs(page, 'completes', 'violated');
  await move(page, 'Prepare');
  await tokensAre(page, ['Prepare_Pack', 'Prepare_CheckPayment']);
});

pageTest('markup in a name stays text', async (page) => {
  const name = '&lt;img src=x id=injected&gt;';
  await open(
    page,
    process('markup', ['start xor A and end', 'xor B and'], { and: `<parallelGateway id="and" name="${name}"/>` }),
  );
  await page.locator('[data-check=completes]').getByText('<img src=x id=injected>').first().waitFor();
  await about(page, 'and');
  assert.equal(await page.locator('#injected').count(), 0);
});

pageTest('a flow with a loose end is shown at its element, and the model is still decided', async (page) => {
  await open(
    page,
    file('loose', `<process id="p">${flows(['start A end'])}<sequenceFlow id="stray" sourceRef="A"/></process>`),
  );
  await verdictIs(page, 'completes', 'holds');
  await page.locator('.problem', { hasText: 'Flaw in the drawing' }).waitFor();
  await page.locator('[data-at=A]').waitFor();

  const { text } = example('order-shipping');
  await open(page, { name: 'drawn.bpmn', text: text.replace(' targetRef="Reminded"', '') });
  await page.locator('[data-at=Remind_Reminded]').waitFor();
});

pageTest('the page tells which networks a collaboration works under, and checks under the chosen one', async (page) => {
  // The second message is taken first, which only an unordered network allows.
  const pools = `<collaboration id="c">
    <participant id="P" name="P" processRef="p"/><participant id="Q" name="Q" processRef="q"/>
    <messageFlow id="first" sourceRef="Send1" targetRef="Take1"/><messageFlow id="second" sourceRef="Send2" targetRef="Take2"/>
    </collaboration>
    <process id="p">${flows(['start1 Send1 Send2 end1'])}</process><process id="q">${flows(['start2 Take2 Take1 end2'])}</process>`;
  await open(page, file('overtaking', pools));
  await verdictIs(page, 'completes', 'holds');
  await page.getByText('Messages arrive in any order').click();
  await eventually(() => page.locator('[data-works=violated]').count(), 6);
  assert.equal(await page.locator('[data-works=holds]').getAttribute('data-network'), 'bag');
  await page.locator('[data-network=pair] input').check();
  await verdictIs(page, 'completes', 'violated');
});

pageTest('two choices that always agree are tied in one click, and the stepper shows their variable', async (page) => {
  const pools = `<collaboration id="c"><participant id="P" processRef="p"/><participant id="Q" processRef="q"/>
    <messageFlow id="m" sourceRef="Send" targetRef="Take"/></collaboration>
    <process id="p">${flows(['start1 xor1 Send', 'xor1 Skip'])}</process>
    <process id="q">${flows(['start2 xor2 Take', 'xor2 Leave'])}</process>`;
  await open(page, file('agreeing', pools));
  await button(page, 'They always agree').first().click();
  await verdictIs(page, 'completes', 'holds');
  await tab(page, 'Run');
  await page.locator('.variables').getByText('not set yet').waitFor();
  await page.keyboard.press('x');
  await endsAs(page, 'finished');
  assert.notEqual(await page.locator('.variables .known').innerText(), 'not set yet');
});

pageTest('the number of instances is the user’s to set', async (page) => {
  const A = '<task id="A" name="A"><multiInstanceLoopCharacteristics/></task>';
  await open(page, process('many', ['start A end'], { A }));
  await page.getByText('Instances and repeats').click();
  await retype(page.getByLabel('Instances of an activity'), '3');
  await tab(page, 'Run');
  await move(page, 'start');
  await page.getByRole('button', { name: 'starts 3 instances' }).waitFor();
});

pageTest('files that are opened together call each other, and each has its diagram', async (page) => {
  const caller = process('caller', ['start Call end'], {
    Call: '<callActivity id="Call" name="Call" calledElement="callee"/>',
  });
  // It uses the same ids as its caller, as files from one editor do.
  await open(page, process('callee', ['start xor A and end', 'xor B and']), caller);
  await verdictIs(page, 'completes', 'violated');
  await page.locator('.problem-violated[data-element-id=Call]').waitFor();
  await move(page, await page.locator('[data-move]').getAttribute('data-move'));
  await tokensAre(page, ['start_Call']);
  await page.getByLabel('Diagram', { exact: true }).selectOption({ label: 'callee' });
  await element(page, 'xor').waitFor();
  await tokensAre(page, []);
});

pageTest('a collapsed subprocess shows the tokens and problems inside it, and opens in place', async (page) => {
  const Sub = `<subProcess id="Sub" name="Sub">${flows(['start2 xor A and end2', 'xor B and'])}</subProcess>`;
  const drawing = `<BPMNDiagram xmlns="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC">
    <BPMNPlane bpmnElement="p"><BPMNShape id="s" bpmnElement="Sub" isExpanded="false">
    <dc:Bounds x="0" y="0" width="100" height="80"/></BPMNShape></BPMNPlane></BPMNDiagram>`;
  await open(page, file('collapsed', `<process id="p" name="Main">${Sub}</process>${drawing}`));
  await markedAre(page, 'problem-violated', ['Sub']);
  await move(page, 'Sub', 'Sub');
  await tokensAre(page, ['Sub']);
  await page.getByTitle('Open Sub').click();
  await tokensAre(page, ['start2_xor']);
  await tab(page, 'Problems');
  await page.locator('.problem-violated[data-element-id=and]').waitFor();
  await button(page, 'Back to the main diagram').click();
  await tokensAre(page, ['Sub']);
});

pageTest('a file is drawn whatever its encoding, DOCTYPE, ids and style of references', async (page) => {
  const text = example('order-shipping')
    .text.replace('encoding="UTF-8"?>', 'encoding="ISO-8859-1"?><!DOCTYPE definitions [<!ENTITY goods "Güter">]>')
    .replace('Pack goods', 'Pack &goods;')
    .replaceAll('Paid', 'Geprüft')
    .replace('targetNamespace=', 'xmlns:own="urn:faultline:examples" targetNamespace=')
    .replaceAll('bpmnElement="', 'bpmnElement="own:');
  await open(page, { name: 'latin.bpmn', buffer: Buffer.from(text, 'latin1') });
  await element(page, 'Geprüft').and(page.locator('.problem-violated')).waitFor();
  assert.equal(await element(page, 'Pack').textContent(), 'Pack Güter');
  assert.equal(await page.locator('.djs-connection').count(), 11);
});

pageTest('a narrow saved label does not break its word', async (page) => {
  const { name, text } = example('order-shipping');
  await open(page, {
    name,
    text: text.replace(/(bpmnElement="Paid_Book">.*?<bpmndi:BPMNLabel>.*?width=")\d+/s, '$18'),
  });
  assert.deepEqual(await element(page, 'Paid_Book_label').locator('tspan').allTextContents(), ['yes']);
});

pageTest('the explorer counts the states, and points at the gateway that multiplies them', async (page) => {
  await open(page, process('wide', ['start and1', ...times(10, (n) => `and1 T${n} and2`), 'and2 end']));
  // Each of ten branches is before or after its task. Four more states lie before the split and after the join.
  await page.getByText('1,028 states, 5,124 transitions').click();
  await markedAre(page, 'multiplier', ['and1']);
});

pageTest('the page answers while a long check runs, and the check can be cancelled', async (page) => {
  // Under a first-in, first-out network, every order of these messages is a state of its own.
  const messages = times(14, (n) => `<messageFlow id="m${n}" sourceRef="S${n}" targetRef="R${n}"/>`).join('');
  const pools = `<collaboration id="c"><participant id="P" processRef="p"/><participant id="Q" processRef="q"/>${messages}</collaboration>
    <process id="p">${flows(['start1 and1', ...times(14, (n) => `and1 S${n} and2`), 'and2 end1'])}</process>
    <process id="q">${flows(['start2 and3', ...times(14, (n) => `and3 R${n} and4`), 'and4 end2'])}</process>`;
  await open(page, file('orders', pools));
  await page.getByText('Messages arrive in any order').click();
  await page.locator('[data-network=pair] input').check();
  await page.getByText('Messages arrive in order').click();
  const busy = page.locator('.busy', { hasText: 'Checking' });
  await busy.getByText(/\d states/).waitFor();
  await page.keyboard.press('ArrowRight');
  await isAt(page, 1);
  await busy.getByRole('button', { name: 'Cancel' }).click();
  await page.getByText('Checking was cancelled.').waitFor();
  assert.equal(await page.locator('[data-verdict]').count(), 0);
  await page.keyboard.press('ArrowRight');
  await isAt(page, 2);
});

pageTest('all that is loaded up to the first verdict is under 700 kB gzipped', async (page, t) => {
  const bodies = [];
  const address = page.url();
  await page.goto('about:blank');
  page.on('response', (response) => response.url().startsWith('http') && bodies.push(response.body()));
  await page.goto(address);
  await open(page, example('order-shipping'));
  await verdictIs(page, 'completes', 'violated');
  const size = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 700_000, `${size} bytes`);
});
