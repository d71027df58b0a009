import type { CallLine } from "../../../../core/src/internal.js";
import type { Call } from "../trace.js";
import { formatNumber } from "../wording.js";
import type { Fault } from "./parse-line.js";

/** Far past any context window. Copies could otherwise describe a request of any size. */
const MAX_ITEMS = 1_000_000;

/** Turns lines into calls, each linked to the one that it copies from and the one before it. */
export class CallList {
  readonly calls: Call[] = [];
  /** The first call that copies from a line that is not in the trace. */
  firstOrphan: Call | undefined;
  readonly #byId = new Map<string, { index: number; items: number }>();
  readonly #latestBySession = new Map<string, number>();

  add(line: CallLine): Fault | undefined {
    const base = line.base === null ? { index: null, items: 0 } : this.#byId.get(line.base);
    let items = 0;
    for (const piece of line.request) {
      const [start, count] = Array.isArray(piece) ? (piece as number[]) : [];
      if (base && (start ?? 0) + (count ?? 0) > base.items) {
        return { fault: "is damaged: it copies more than its base line has." };
      }
      items += count ?? 1;
    }
    if (items > MAX_ITEMS) {
      return {
        fault: `is damaged: its request has over ${formatNumber(MAX_ITEMS)} messages and blocks.`,
      };
    }

    const index = this.calls.length;
    const previous = base?.index ?? this.#latestBySession.get(line.sessionId) ?? null;
    const call = { ...line, index, base: base?.index ?? null, previous };
    this.calls.push(call);
    this.#byId.set(line.id, { index, items });
    this.#latestBySession.set(line.sessionId, index);
    if (!base) this.firstOrphan ??= call;
    return undefined;
  }
}
