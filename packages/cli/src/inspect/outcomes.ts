import type { Outcome, ReceiptRow } from "../../../core/src/index.js";
import type { StoredCall } from "./trace.js";

export const OUTCOMES: Readonly<Record<Outcome, { isSent: boolean; isProblem: boolean }>> = {
  injected: { isSent: true, isProblem: false },
  truncated: { isSent: true, isProblem: true },
  empty: { isSent: false, isProblem: false },
  silent: { isSent: false, isProblem: false },
  inactive: { isSent: false, isProblem: false },
  failed: { isSent: false, isProblem: true },
  "timed-out": { isSent: false, isProblem: true },
  dropped: { isSent: false, isProblem: true },
};

/** Whether the model got a segment from this tool. */
export const wasSent = ({ outcome }: ReceiptRow): boolean => OUTCOMES[outcome].isSent;

/** Whether the model got less than the tool meant to give. */
export const isProblem = ({ outcome }: ReceiptRow): boolean => OUTCOMES[outcome].isProblem;

export const tokensSent = ({ tools }: StoredCall): number =>
  tools.reduce((sum, row) => (wasSent(row) ? sum + row.tokens : sum), 0);
