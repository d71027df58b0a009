import type { Role } from "../context/message.js";
import type { CallReceipt, RequestBlock, TokenUsage } from "../receipts/call-receipt.js";

export const TRACE_FORMAT = "inject-prompt-trace";

/**
 * The newest version. Each line has the oldest version that can express it, so an older reader
 * skips only what it would misread. A new field needs no new version.
 */
export const TRACE_VERSION = 2;

/** The mode of a new file that holds prompt text. */
export const OWNER_ONLY = 0o600;

/** A request is stored flat: a role starts a message, and the blocks after it belong to it. */
export type Item = Role | RequestBlock;

/** Stands for a stretch of the base line's items. */
export type Copy = readonly [start: number, count: number];

/**
 * One model call. Every line names its format, and refers to others only by id, so that traces
 * can be appended to, interleaved and concatenated.
 */
export interface CallLine extends Omit<CallReceipt, "request" | "definitions" | "usage"> {
  readonly format: typeof TRACE_FORMAT;
  readonly version: 1;
  readonly id: string;
  /** The id of the earlier line that `request` copies from. */
  readonly base: string | null;
  /** Absent if they are the base line's. With no base, or if `null`, they were not recorded. */
  readonly definitions?: CallReceipt["definitions"] | null;
  readonly request: readonly (Item | Copy)[];
}

/** The provider's count for a call. It has its own line, since it is known only after the call. */
export interface UsageLine {
  readonly format: typeof TRACE_FORMAT;
  readonly version: 2;
  /** The id of the call's line. */
  readonly of: string;
  readonly sessionId: string;
  readonly usage: Partial<TokenUsage>;
  /** For scripts that read the rows of every line. */
  readonly tools: readonly [];
}

export type TraceLine = CallLine | UsageLine;

/** How the recorder begins a line. No text can imitate it, since JSON escapes the quotes. */
export const LINE_START = `{"format":"${TRACE_FORMAT}"`;

/** Whether this could be the start of a trace, even of one that was cut after a few bytes. */
export function looksLikeTrace(head: string): boolean {
  return head.includes(`"${TRACE_FORMAT}"`) || LINE_START.startsWith(head.trim());
}
