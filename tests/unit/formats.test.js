import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync, inflateSync } from 'node:zlib';
import { parse } from 'valibot';
import { source } from './source.js';

const { pack, unpack } = await source('share/pack');
const { declaringUtf8, FILE, saveFile } = await source('store/files');
const { fromVersion1 } = await source('store/migrations');

const VALUE = { text: 'Päckchen ??? >>> 😀'.repeat(3) };
const ROOMY = 2 ** 20;

/** The format of a link, written with Node's zlib. */
function packedByNode(text) {
  const data = deflateSync(text).toString('base64url');
  return `v1.${data.length}.${data}`;
}

test('a link is JSON in zlib in base64url, both ways', async () => {
  const [version, length, data] = (await pack(VALUE)).split('.');
  assert.deepEqual([version, Number(length)], ['v1', data.length]);
  assert.match(data, /^[\w-]+$/);
  assert.deepEqual(JSON.parse(inflateSync(Buffer.from(data, 'base64url'))), VALUE);
  assert.deepEqual(await unpack(packedByNode(JSON.stringify(VALUE)), 'link', ROOMY), VALUE);
});

test('line breaks in a link and punctuation after it are forgiven', async () => {
  const link = packedByNode(JSON.stringify(VALUE));
  assert.deepEqual(await unpack(`${link.slice(0, 20)}%0D%0A ${link.slice(20)}).`, 'link', ROOMY), VALUE);
});

test('a bad link is refused with its cause', async () => {
  await assert.rejects(unpack('v2.4.AAAA', 'link', ROOMY), /link was made by another version/);
  await assert.rejects(unpack('v1.16.AAAA', 'link', ROOMY), /cut short: only 25% of it arrived/);
  await assert.rejects(unpack('v1.4.AAAA', 'file', ROOMY), /file is damaged/);
  await assert.rejects(unpack(packedByNode('no JSON'), 'link', ROOMY), /link is damaged/);
});

test('a link may inflate to the limit, and not a byte further', async () => {
  const ofBytes = (bytes) => packedByNode('7'.padEnd(bytes));
  assert.equal(await unpack(ofBytes(ROOMY), 'link', ROOMY), 7);
  await assert.rejects(unpack(ofBytes(ROOMY + 1), 'link', ROOMY), /holds more than 1 MB/);
});

test('a saved file has its very bytes again, in any encoding', () => {
  for (const [text, encoding, field] of [
    ['\ufeffä', 'utf8', 'text'],
    ['ä', 'latin1', 'base64'],
    ['\ufeffä', 'utf16le', 'base64'],
  ]) {
    const file = { name: 'a.bpmn', bytes: new Uint8Array(Buffer.from(text, encoding)) };
    const saved = JSON.parse(JSON.stringify(saveFile(file)));
    assert.deepEqual(Object.keys(saved), ['name', field]);
    assert.deepEqual(parse(FILE, saved), file);
  }
});

test('only the XML declaration is changed to UTF-8, and only if it says otherwise', () => {
  assert.equal(declaringUtf8(`<?xml version='1.0' encoding='latin1'?>`), `<?xml version='1.0' encoding='UTF-8'?>`);
  for (const text of ['<?xml encoding="utf-8"?>', '<?xml version="1.0"?><a encoding="latin1"/>']) {
    assert.equal(declaringUtf8(text), text);
  }
});

test('the default bounds of version 1 are dropped, unless a run needs its two instances', () => {
  const optionsOf = (options, run) => fromVersion1({ files: [], options, run }).options;
  const defaults = { network: 'inbox', instances: 2, repeats: 1 };
  assert.deepEqual(optionsOf(defaults), { network: 'inbox' });
  assert.deepEqual(optionsOf({ instances: 3, repeats: 2 }), { instances: 3, repeats: 2 });
  const run = { steps: [], branches: [{ steps: ['{"phase":{"begin":2}}'] }] };
  assert.deepEqual(optionsOf(defaults, run), { network: 'inbox', instances: 2 });
});
