import type { CallLine, TraceLine } from "../../../../core/src/internal.js";
import { isCopy } from "../requests.js";
import type { Sink, StoredCall } from "../trace.js";
import { formatNumber } from "../wording.js";
import { type Fault, isUsage } from "./parse-line.js";

/** Far past any context window. Copies could otherwise describe a request of any size. */
const MAX_ITEMS = 1_000_000;

/** Turns lines into calls, each linked to the one that it copies from and the one before it. */
export class CallList {
  /** The index of the first call that copies from a line that is not in the trace. */
  firstOrphan: number | undefined;
  readonly #sink: Sink<StoredCall>;
  readonly #indexById = new Map<string, number>();
  readonly #latestBySession = new Map<string, number>();
  /** By index: how many items each request has, and each call's number in its session. */
  readonly #sizes: number[] = [];
  readonly #numbers: number[] = [];

  constructor(sink: Sink<StoredCall>) {
    this.#sink = sink;
  }

  get length(): number {
    return this.#sizes.length;
  }

  add(line: TraceLine): Fault | undefined {
    if (!isUsage(line)) return this.#addCall(line);
    // Its call may be in the part of a rotated trace that came before.
    const index = this.#indexById.get(line.of);
    if (index !== undefined) this.#sink.addUsage?.(index, line.usage);
    return undefined;
  }

  #addCall(line: CallLine): Fault | undefined {
    const base = line.base === null ? null : this.#indexById.get(line.base);
    const available = base === undefined ? Infinity : (this.#sizes[base ?? -1] ?? 0);
    let items = 0;
    for (const piece of line.request) {
      if (isCopy(piece) && piece[0] + piece[1] > available) {
        return { fault: "is damaged: it copies more than its base line has." };
      }
      items += isCopy(piece) ? piece[1] : 1;
    }
    if (items > MAX_ITEMS) {
      return {
        fault: `is damaged: its request has over ${formatNumber(MAX_ITEMS)} messages and blocks.`,
      };
    }

    const index = this.length;
    const previous = this.#previousOf(line, base ?? null);
    this.#sizes.push(items);
    this.#numbers.push(line.call);
    this.#indexById.set(line.id, index);
    this.#latestBySession.set(line.sessionId, index);
    if (base === undefined) this.firstOrphan ??= index;
    this.#sink.addCall({ ...line, index, base: base ?? null, previous });
    return undefined;
  }

  /**
   * Processes may serve a session in turns, each copying from its own lines. So the session's
   * latest line comes first, unless the session has gone back to an earlier snapshot.
   */
  #previousOf({ sessionId, call }: CallLine, base: number | null): number | null {
    const latest = this.#latestBySession.get(sessionId);
    if (latest === undefined) return base;
    return (this.#numbers[latest] as number) < call ? latest : (base ?? latest);
  }
}
