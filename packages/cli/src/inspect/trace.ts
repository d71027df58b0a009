import type { CallLine, UsageLine } from "../../../core/src/internal.js";
import type { Estimate, Prices } from "./cache/cost.js";
import type { Comparison } from "./cache/incremental-replay.js";
import type { Miss } from "./cache/miss.js";

export type Usage = UsageLine["usage"];

/** A model call as read, with its request still in the stored form, which shares what repeats. */
export interface StoredCall extends Omit<CallLine, "format" | "version" | "id" | "base"> {
  /** Its place in the trace. People are shown this plus one. */
  readonly index: number;
  /** The index of the call that `request` copies from; `null` if none, or if that line is lost. */
  readonly base: number | null;
  /** The index of the call before it in its session. */
  readonly previous: number | null;
}

/** A call, and what a prompt cache would make of it. */
export interface Call extends StoredCall {
  /** `null` if there is no call before it, or if no difference from that call is known. */
  readonly miss: Miss | null;
  /** `null` if the trace does not have the whole request. */
  readonly estimate: Estimate | null;
  /** `null` for a desk call, for one with incremental delivery, and if it cannot be replayed. */
  readonly comparison: Comparison | null;
}

export interface About {
  /** The file's name, without its folder. */
  readonly name: string;
  /** What could not be read. */
  readonly warnings: readonly string[];
  readonly prices: Prices;
}

/** A whole trace, as the page holds it. */
export interface Trace extends About {
  readonly calls: readonly Call[];
  /** The provider's counts, by the call's index. */
  readonly usage: ReadonlyMap<number, Usage>;
}

/** Takes a trace's content as it is read, so that nothing has to hold all of it. */
export interface Sink<C = Call> {
  addCall(call: C): void;
  addUsage?(index: number, usage: Usage): void;
}
