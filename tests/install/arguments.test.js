// Each checker stands alone, and no argument harms it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Checker } from '../../package/node.js';
import { root } from '../../scripts/shell.js';

const example = (name) => readFileSync(join(root, 'www/examples', name));
const DEADLOCKING = example('order-shipping.bpmn');
const SOUND = Buffer.from(DEADLOCKING.toString().replaceAll('parallelGateway', 'exclusiveGateway'));

test('a second checker has colors of its own', () => {
  const [sound, deadlocking] = [SOUND, DEADLOCKING].map((bytes) => new Checker(['model.bpmn'], [bytes]));
  assert.equal(sound.colors().start, 'green');
  assert.notEqual(deadlocking.colors().start, 'green');
  assert.equal(sound.colors().start, 'green');
});

const ODD = [undefined, null, 7, -1, 2 ** 32, 'text', {}, [], [7], ['text'], [null], new Uint32Array([9999, 3])];

/** Each odd value in each position, beside each in all the others. */
function* oddArguments(count) {
  for (const others of ODD) {
    for (let position = 0; position < Math.max(count, 1); position++) {
      for (const value of ODD) yield Array.from({ length: count }, (_, at) => (at === position ? value : others));
    }
  }
}

function traps(call) {
  try {
    call();
    return false;
  } catch (error) {
    return error instanceof WebAssembly.RuntimeError || /recursive use|unreachable/.test(error.message);
  }
}

test('no argument traps the module or spoils a checker', () => {
  const methods = Object.getOwnPropertyNames(Checker.prototype).filter((name) => !/^(constructor|free|__)/.test(name));
  const files = ['order-shipping.bpmn', 'web-shop/shop.owfn', 'bpel/freight-quote.bpel', 'loan/loan-risk.dmn'];
  for (const file of files) {
    const checker = new Checker([file], [example(file)]);
    const expected = checker.report();
    for (const method of methods) {
      for (const args of oddArguments(checker[method].length)) {
        assert.ok(!traps(() => checker[method](...args)), `${file}: ${method}(${JSON.stringify(args)})`);
        if (!args.length) break;
      }
    }
    assert.deepEqual(checker.report(), expected);
    checker.free();
  }
  for (const args of oddArguments(4)) assert.ok(!traps(() => new Checker(...args)), JSON.stringify(args));
  for (const content of ODD) assert.ok(!traps(() => new Checker(['a.bpmn'], [content])), JSON.stringify(content));
});
