import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { signal } from '@preact/signals';
import { number } from 'valibot';
import { source } from './source.js';

const { alerts } = await source('store/alerts');
const { essentialParts, keepSignal, restoreParts, saveParts } = await source('store/parts');
const { readStoredJson, storedUnder, writeStored } = await source('store/storage');
const { beforeSettling, hasPendingChanges, inTurn, settled } = await source('store/turns');

/** A part that is a number, and 0 at first. Parts cannot be taken back, so each test has names of its own. */
function declare(name, options) {
  const state = signal(0);
  keepSignal(name, state, { shape: number(), ...options });
  return state;
}

test('a part waits for a feature that starts later, and is saved meanwhile as it came', () => {
  restoreParts({ late: 7 });
  assert.equal(saveParts('others').late, 7);
  const late = declare('late');
  assert.equal(late.value, 7);
  late.value = 8;
  assert.equal(saveParts('others').late, 8);
});

test('a document without a part starts it afresh, and saves nothing for it', () => {
  const fresh = declare('fresh');
  fresh.value = 1;
  restoreParts({});
  assert.deepEqual([fresh.value, saveParts('self').fresh], [0, undefined]);
});

test('starting a feature twice loses nothing', () => {
  const twice = declare('twice');
  twice.value = 1;
  keepSignal('twice', twice, { shape: number() });
  assert.equal(saveParts('self').twice, 1);
});

test('a damaged part is named, and harms no other', () => {
  const [damaged, whole] = [declare('damaged'), declare('whole')];
  restoreParts({ damaged: 'seven', whole: 7 });
  assert.deepEqual([damaged.value, whole.value], [0, 7]);
  assert.match(alerts.value.at(-1).text, /left out: damaged/);
});

test('a private part stays out of links, and only an essential one is stored when room is short', () => {
  declare('secret', { isPrivate: true }).value = 1;
  declare('work', { isEssential: true }).value = 2;
  assert.deepEqual([saveParts('self').secret, saveParts('others').secret], [1, undefined]);
  assert.deepEqual(essentialParts(saveParts('self')), { work: 2 });
});

test('changes wait for each other, even after a failure, and settling takes in what is being typed', async () => {
  const done = [];
  const slow = inTurn(async () => {
    await setImmediate();
    done.push('slow');
    throw new Error('refused');
  });
  void inTurn(() => done.push('quick'));
  const stop = beforeSettling(() => void inTurn(() => done.push('typed')));
  assert.equal(hasPendingChanges(), true);
  await Promise.all([assert.rejects(slow, /refused/), settled()]);
  stop();
  await settled();
  assert.deepEqual([done, hasPendingChanges()], [['slow', 'quick', 'typed'], false]);
});

test('storage that is switched off is empty, and takes nothing', (t) => {
  Object.defineProperty(globalThis, 'localStorage', { configurable: true, get: () => assert.fail('Switched off') });
  t.after(() => delete globalThis.localStorage);
  assert.equal(writeStored('localStorage', 'key', '1'), false);
  assert.equal(readStoredJson('localStorage', 'key'), undefined);
  assert.deepEqual(storedUnder(''), []);
});
