/** The nearest number from `least` to `most`. Where `most` is the smaller one, `least` wins. */
export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** Rounded up, so that a size just over a limit is never shown as that limit. */
export const megabytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);
