// What the adapters' own tests share with the conformance suite.
import { ToolSession } from "inject-prompt";
import { memoryLogger } from "../../../core/test/support.js";

export {
  type ConformanceHost as Host,
  conformanceLine as line,
  type ConformanceReply as Reply,
  type ConformanceRequest as Request,
} from "inject-prompt/testing";
export {
  calling,
  callingWith,
  everyPosition,
  outcomesOf,
  OVERLOADED,
  toolNames,
} from "../../../testing/src/conformance/fixtures.js";

export const at = (chat: string) => ({ position: { chat, desk: null } });

export function sessionOf(tools, options = {}) {
  const receipts = [];
  const logger = memoryLogger();
  const onReceipt = (receipt) => receipts.push(receipt);
  return { receipts, logger, session: new ToolSession({ tools, logger, onReceipt, ...options }) };
}
