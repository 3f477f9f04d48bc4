/** Files as text, and as plain data that gives back the very same bytes. */

import { base64, object, pipe, string, transform, union } from 'valibot';
import type { ModelFile } from '../worker/protocol';

/** Only the core knows a file's encoding, so one that is not in UTF-8 is kept as its bytes. */
export type SavedFile = { name: string; text: string } | { name: string; base64: string };

/** The text with an XML declaration that suits UTF-8, whatever encoding it declared before. */
export const declaringUtf8 = (text: string): string =>
  text.replace(/^(\s*<\?xml[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i, '$1UTF-8');

export function fileFromText(name: string, text: string): ModelFile {
  return { name, bytes: new TextEncoder().encode(declaringUtf8(text)) };
}

export const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

export const fromBase64 = (text: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

export function saveFile({ name, bytes }: ModelFile): SavedFile {
  try {
    return { name, text: new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes) };
  } catch {
    return { name, base64: toBase64(bytes) };
  }
}

/** Reads what `saveFile` gave. */
export const FILE = pipe(
  union([object({ name: string(), text: string() }), object({ name: string(), base64: pipe(string(), base64()) })]),
  transform((saved): ModelFile => ({
    name: saved.name,
    bytes: 'text' in saved ? new TextEncoder().encode(saved.text) : fromBase64(saved.base64),
  })),
);
