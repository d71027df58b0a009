import type { Copy, Item } from "./trace-line.js";

/**
 * `items`, with what the base line already holds replaced by copies. It is greedy, and linear.
 *
 * @param digests one for each item
 * @param base the digests of the base line's items
 */
export function shareItems(
  items: readonly Item[],
  digests: readonly number[],
  base: readonly number[],
): (Item | Copy)[] {
  const firstIndex = new Map(base.map((digest, index) => [digest, index] as const).reverse());
  const pieces: (Item | Copy)[] = [];
  let copy: [start: number, count: number] | undefined;
  for (const [index, item] of items.entries()) {
    const digest = digests[index] as number;
    if (copy && base[copy[0] + copy[1]] === digest) {
      copy[1]++;
      continue;
    }
    // Roles recur all through a request, so one says nothing of where a stretch begins.
    const start = typeof item === "string" ? undefined : firstIndex.get(digest);
    copy = start === undefined ? undefined : [start, 1];
    pieces.push(copy ?? item);
  }
  return pieces;
}
