/** The element in which a self-contained file keeps its view. */
export const CARRIER = 'faultline-view';

export const sharedLink = (): string | undefined => (/^#v\d/.test(location.hash) ? location.hash.slice(1) : undefined);

const packedView = (): string => sharedLink() ?? document.getElementById(CARRIER)?.textContent ?? '';

/** Tells one link or file from another, since its data ends in a checksum. */
export const sharedSource = (): string => packedView().slice(-40);

/** The view that the page's address or its own text carries, if any. */
export async function sharedSnapshot(): Promise<unknown> {
  const packed = packedView();
  return packed && (await import('./pack')).unpack(packed, sharedLink() ? 'link' : 'file');
}
