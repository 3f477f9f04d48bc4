/** Hands over what takes a moment to make, and says so if it fails. */

import { complain, notify } from '../store/alerts';
import { download } from '../store/download';

const TYPES: Record<string, string> = {
  svg: 'image/svg+xml',
  png: 'image/png',
  html: 'text/html',
  bpmn: 'application/xml',
};

export function save(name: string, content: Promise<BlobPart>): void {
  content.then(
    (made) => download(name, made, TYPES[name.replace(/.*\./, '')] ?? 'text/plain'),
    (error) => complain(error, `${name} could not be made.`),
  );
}

export function saveBpmn(name: string, xml: Promise<string>): void {
  save(`${name}.bpmn`, xml);
}

/** The item is made from a promise, because browsers allow the clipboard only right at the click. */
async function writeClipboard(type: string, blob: Promise<Blob>): Promise<void> {
  await navigator.clipboard.write([new ClipboardItem({ [type]: blob })]);
}

/** `what` begins the sentence that tells the user how it went. */
export async function copy(what: string, type: string, content: Promise<BlobPart>): Promise<void> {
  const blob = content.then((made) => new Blob([made], { type }));
  try {
    // The blob's own error says more than the clipboard's about it.
    await Promise.all([blob, writeClipboard(type, blob)]);
    notify(`${what} is on the clipboard.`);
  } catch (error) {
    complain(error, `${what} could not be copied.`);
  }
}
