/** The view that this page was opened with: in its address, or in a self-contained file in its own text. */

/** The element in which a self-contained file keeps its view. */
export const CARRIER = 'faultline-view';

export const sharedLink = (): string | undefined => (/^#v\d/.test(location.hash) ? location.hash.slice(1) : undefined);

const packedView = (): string => sharedLink() ?? document.getElementById(CARRIER)?.textContent ?? '';

/** Its data ends in a checksum, so this many characters tell one link or file from another. */
const FINGERPRINT_LENGTH = 40;

export const sharedSource = (): string => packedView().slice(-FINGERPRINT_LENGTH);

export async function sharedSnapshot(): Promise<unknown> {
  const packed = packedView();
  if (!packed) return undefined;
  const { unpack } = await import('./pack');
  return unpack(packed, sharedLink() ? 'link' : 'file', MAX_FILE_BYTES);
}
