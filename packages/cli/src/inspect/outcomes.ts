import type { Outcome, ReceiptRow } from "../../../core/src/collector/collection.js";
import type { Call } from "./trace.js";

const SENT: readonly Outcome[] = ["injected", "truncated"];
const BY_CHOICE: readonly Outcome[] = ["injected", "empty", "silent", "inactive"];

/** Whether the model got a segment from this tool. */
export const wasSent = ({ outcome }: ReceiptRow): boolean => SENT.includes(outcome);

/** Whether the model got less than the tool meant to give. */
export const isProblem = ({ outcome }: ReceiptRow): boolean => !BY_CHOICE.includes(outcome);

export const tokensSent = ({ tools }: Call): number =>
  tools.reduce((sum, row) => (wasSent(row) ? sum + row.tokens : sum), 0);
