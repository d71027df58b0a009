import type { Role } from "../context/message.js";
import type { CallReceipt, RequestBlock } from "../receipts/call-receipt.js";

export const TRACE_FORMAT = "inject-prompt-trace";

/** Raised only for a change that an older reader would misread. A new field needs no new version. */
export const TRACE_VERSION = 1;

/** A request is stored flat: a role starts a message, and the blocks after it belong to it. */
export type Item = Role | RequestBlock;

/** Stands for a stretch of the base line's items. */
export type Copy = readonly [start: number, count: number];

/**
 * One model call. Every line names its format, and refers to others only by id, so that traces
 * can be appended to, interleaved and concatenated.
 */
export interface TraceLine extends Omit<CallReceipt, "request"> {
  readonly format: typeof TRACE_FORMAT;
  readonly version: typeof TRACE_VERSION;
  readonly id: string;
  /** The id of the earlier line that `request` copies from. */
  readonly base: string | null;
  readonly request: readonly (Item | Copy)[];
}

/** How the recorder begins a line. No text can imitate it, since JSON escapes the quotes. */
export const LINE_START = `{"format":"${TRACE_FORMAT}"`;

/** Whether this could be the start of a trace, even of one that was cut after a few bytes. */
export function looksLikeTrace(head: string): boolean {
  return head.includes(`"${TRACE_FORMAT}"`) || LINE_START.startsWith(head.trim());
}
