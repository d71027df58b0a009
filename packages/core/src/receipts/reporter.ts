import type { Logger } from "../logging/logger.js";
import { describeError } from "../text/describe-error.js";
import type { CallReceipt, RequestMessage } from "./call-receipt.js";
import { firstDifference } from "./first-difference.js";

export type ReceiptListener = (receipt: CallReceipt) => unknown;

/** Hands receipts to the application. A listener that fails is logged once, and stops no call. */
export class Reporter {
  readonly #listener: ReceiptListener;
  readonly #logger: () => Logger;
  #previous: readonly RequestMessage[] = [];
  #hasFailed = false;

  constructor(listener: ReceiptListener, logger: () => Logger) {
    if (typeof listener !== "function") throw new TypeError("onReceipt must be a function.");
    this.#listener = listener;
    this.#logger = logger;
  }

  report(call: Omit<CallReceipt, "firstDifference">): void {
    const receipt = { ...call, firstDifference: firstDifference(this.#previous, call.request) };
    this.#previous = call.request;
    new Promise((resolve) => resolve(this.#listener(receipt))).catch((thrown: unknown) => {
      if (this.#hasFailed) return;
      this.#hasFailed = true;
      const { message, stack } = describeError(thrown);
      this.#logger().error(`onReceipt failed: ${message}`, { error: message, stack });
    });
  }
}
