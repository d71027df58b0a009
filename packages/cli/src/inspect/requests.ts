import type { RequestBlock, RequestMessage } from "../../../core/src/index.js";
import type { Copy, Item } from "../../../core/src/internal.js";
import type { StoredCall } from "./trace.js";

/** Stands for whatever was copied from a line that the trace has lost. */
export const GAP: RequestBlock = { source: "application", text: "" };

/** Keeping every request would take quadratic memory, and keeping none, quadratic time. */
const CALLS_PER_CHECKPOINT = 32;

type Role = RequestMessage["role"];

export const isCopy = (piece: Item | Copy): piece is Copy => Array.isArray(piece);

/** Puts requests together again from the pieces that they share, when they are asked for. */
export class Requests {
  readonly #calls: readonly StoredCall[];
  readonly #checkpoints = new Map<StoredCall, readonly (Item | undefined)[]>();

  constructor(calls: readonly StoredCall[]) {
    this.#calls = calls;
  }

  of(call: StoredCall): RequestMessage[] {
    const chain: StoredCall[] = [];
    let link: StoredCall | undefined = call;
    while (link && !this.#checkpoints.has(link)) {
      chain.push(link);
      link = link.base === null ? undefined : this.#calls[link.base];
    }
    let items = (link && this.#checkpoints.get(link)) ?? [];
    for (const [depth, next] of chain.reverse().entries()) {
      items = expand(next.request, items, (item) => item);
      if ((depth + 1) % CALLS_PER_CHECKPOINT === 0) this.#checkpoints.set(next, items);
    }
    return toMessages(items);
  }
}

/**
 * A request's items, with its copies filled in. What the base lacks is `undefined`.
 *
 * @param convert makes what is kept of an item that the line itself holds
 */
export function expand<T>(
  pieces: StoredCall["request"],
  base: readonly (T | undefined)[],
  convert: (item: Item) => T,
): (T | undefined)[] {
  const items: (T | undefined)[] = [];
  for (const piece of pieces) {
    if (!isCopy(piece)) items.push(convert(piece));
    else for (let step = 0; step < piece[1]; step++) items.push(base[piece[0] + step]);
  }
  return items;
}

/**
 * Each block becomes an object of its own, even if it was copied twice. A gap may hide the start of
 * a message, so what follows one has no known role.
 */
function toMessages(items: readonly (Item | undefined)[]): RequestMessage[] {
  const messages: { role: Role; blocks: RequestBlock[] }[] = [];
  for (const known of items) {
    const item = known ?? GAP;
    const blocks = messages.at(-1)?.blocks;
    if (typeof item === "string") messages.push({ role: item, blocks: [] });
    else if (blocks && item !== GAP) blocks.push({ ...item });
    else if (blocks?.at(-1) !== item) messages.push({ role: "unknown" as Role, blocks: [item] });
  }
  return messages;
}
