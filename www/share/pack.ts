/** Data as it travels in a link: `v1.<length>.<data>`, where the data is JSON in zlib in base64url, of that length. */

import { megabytes } from '../base/numbers';
import { fromBase64, toBase64 } from '../store/files';

/** Of the packing. A snapshot inside has a version of its own. */
const VERSION = 'v1';

/** A browser inflates each piece whole before the limit sees any of it, so the pieces are small. */
const PIECE_BYTES = 4096;

const toBase64Url = (bytes: Uint8Array): string =>
  toBase64(bytes).replaceAll('+', '-').replaceAll('/', '_').replace(/=+$/, '');

const fromBase64Url = (text: string): Uint8Array<ArrayBuffer> =>
  fromBase64(text.replaceAll('-', '+').replaceAll('_', '/'));

export async function pack(value: unknown): Promise<string> {
  const deflated = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream('deflate'));
  const data = toBase64Url(new Uint8Array(await new Response(deflated).arrayBuffer()));
  return `${VERSION}.${data.length}.${data}`;
}

/**
 * Errors name the `carrier`. Mail breaks long links into lines and sentences add full stops, and both are forgiven.
 * A link is small but may inflate a thousandfold, so more than `maxBytes` are refused.
 */
export async function unpack(packed: string, carrier: 'link' | 'file', maxBytes: number): Promise<unknown> {
  const [version, statedLength = '', data] = packed.replace(/\s|%0[AD]|%20/gi, '').split('.');
  const length = Number(statedLength);
  if (version !== VERSION) throw new Error(`This ${carrier} was made by another version of Faultline.`);
  if (data === undefined || data.length < length) {
    const share = data ? `: only ${Math.floor((100 * data.length) / length)}% of it arrived` : '';
    throw new Error(`This ${carrier} was cut short${share}. Ask the sender for the self-contained file.`);
  }
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size > maxBytes) controller.error(new RangeError());
      else controller.enqueue(chunk);
    },
  });
  try {
    const inflated = inPieces(fromBase64Url(data.slice(0, length))).pipeThrough(new DecompressionStream('deflate'));
    return JSON.parse(await new Response(inflated.pipeThrough(limit)).text());
  } catch (cause) {
    const flaw = size > maxBytes ? `holds more than ${megabytes(maxBytes)} MB, which is the limit` : 'is damaged';
    throw new Error(`This ${carrier} ${flaw}.`, { cause });
  }
}

function inPieces(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  let start = 0;
  return new ReadableStream({
    pull(controller): void {
      const piece = bytes.slice(start, start + PIECE_BYTES);
      start += PIECE_BYTES;
      if (piece.length) controller.enqueue(piece);
      else controller.close();
    },
  });
}
