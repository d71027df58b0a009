import type { CallLine } from "../../../core/src/internal.js";

/** A model call as read, with its request still in the stored form, which shares what repeats. */
export interface Call extends Omit<CallLine, "format" | "version" | "id" | "base"> {
  /** Its place in the trace. People are shown this plus one. */
  readonly index: number;
  /** The index of the call that `request` copies from; `null` if none, or if that line is lost. */
  readonly base: number | null;
  /** The index of the call before it in its session. */
  readonly previous: number | null;
}

export interface Trace {
  /** The file's name, without its folder. */
  readonly name: string;
  readonly calls: readonly Call[];
  /** What could not be read. */
  readonly warnings: readonly string[];
}
