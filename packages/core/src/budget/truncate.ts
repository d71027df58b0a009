/** The short marker serves limits that leave the long one no room. */
const MARKERS = ["…[truncated]", "…"];

/**
 * The longest start of `text` that, with a marker, counts at most `maxTokens`. It ends between
 * graphemes. `null` if not even one fits.
 */
export function truncate(
  text: string,
  maxTokens: number,
  count: (text: string) => number,
): string | null {
  const segments = new Intl.Segmenter().segment(text);
  for (const marker of MARKERS) {
    const cutAt = (length: number): string =>
      text.slice(0, segments.containing(length)?.index) + marker;
    const length = largestThatFits(text.length - 1, (at) => count(cutAt(at)) <= maxTokens);
    if (length > 0 && cutAt(length) !== marker) return cutAt(length);
  }
  return null;
}

/** Doubles, then bisects, so that a small limit never has a huge text counted. 0 if none fits. */
function largestThatFits(max: number, fits: (value: number) => boolean): number {
  let low = 0;
  let high = 1;
  while (high <= max && fits(high)) [low, high] = [high, high * 2];
  high = Math.min(high, max + 1);
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}
