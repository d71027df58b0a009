import type { Difference, RequestBlock, RequestMessage } from "./call-receipt.js";

/** The first place at which `next` does not repeat `previous`, or `null` if it only adds to it. */
export function firstDifference(
  previous: readonly RequestMessage[],
  next: readonly RequestMessage[],
): Difference | null {
  for (const [message, old] of previous.entries()) {
    const now = next[message];
    const isLast = message === previous.length - 1;
    const length = isLast
      ? old.blocks.length
      : Math.max(old.blocks.length, now?.blocks.length ?? 0);
    for (let block = 0; block < length; block++) {
      const was = old.blocks[block];
      const is = now?.blocks[block];
      if (old.role !== now?.role || was?.text !== is?.text) {
        return { message, block, tool: blame(was, is, next.slice(message, message + 2)) };
      }
    }
  }
  return null;
}

/** If the old block is still close by, it was pushed along, and the new one is the cause. */
function blame(
  was: RequestBlock | undefined,
  is: RequestBlock | undefined,
  nearby: readonly RequestMessage[],
): string | null {
  const wasPushed = nearby.some(({ blocks }) => blocks.some(({ text }) => text === was?.text));
  if (!was || wasPushed) return is?.tool ?? was?.tool ?? null;
  return was.tool ?? null;
}
