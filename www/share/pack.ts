/** The workspace as it travels in a link: `v1.<length>.<data>`, where the data is JSON in zlib in base64url, of that length. */

import { fromBase64, toBase64 } from '../store/files';
import { MOST_MEGABYTES } from '../store/limits';
import { takeSnapshot } from '../store/snapshot';
import { settled } from '../store/turns';

/** Of the packing. The snapshot inside has a version of its own. */
const VERSION = '1';

export async function packView(): Promise<string> {
  await settled();
  const text = JSON.stringify(takeSnapshot('others'));
  const deflated = new Blob([text]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const data = toBase64(bytes).replaceAll('+', '-').replaceAll('/', '_').replace(/=+$/, '');
  return `v${VERSION}.${data.length}.${data}`;
}

/** Errors name the `carrier`. Mail breaks long links into lines and sentences add full stops, and both are forgiven. */
export async function unpack(packed: string, carrier: string): Promise<unknown> {
  const [version = '', length = '', rest] = packed.replace(/\s|%0[AD]|%20/gi, '').split('.');
  if (version !== `v${VERSION}`) throw new Error(`This ${carrier} was made by another version of Faultline.`);
  if (rest === undefined || rest.length < Number(length)) {
    const share = rest ? `: only ${Math.floor((100 * rest.length) / Number(length))}% of it arrived` : '';
    throw new Error(`This ${carrier} was cut short${share}. Ask the sender for the self-contained file.`);
  }
  // A link is small, but may inflate a thousandfold.
  let size = 0;
  const isTooLarge = (): boolean => size > MOST_MEGABYTES << 20;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (isTooLarge()) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const bytes = fromBase64(rest.slice(0, Number(length)).replaceAll('-', '+').replaceAll('_', '/'));
    const inflated = inPieces(bytes).pipeThrough(new DecompressionStream('deflate'));
    return JSON.parse(await new Response(inflated.pipeThrough(limit)).text());
  } catch (cause) {
    const flaw = isTooLarge() ? `holds more than ${MOST_MEGABYTES} MB, which is the limit` : 'is damaged';
    throw new Error(`This ${carrier} ${flaw}.`, { cause });
  }
}

/** A browser inflates each piece whole before the limit sees any of it, so the pieces are small. */
function inPieces(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  let at = 0;
  return new ReadableStream({
    pull(controller): void {
      const piece = bytes.slice(at, (at += 4096));
      if (piece.length) controller.enqueue(piece);
      else controller.close();
    },
  });
}
