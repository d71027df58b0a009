import type { PendingCall } from "../../../core/src/host.js";
import type { TokenUsage } from "../../../core/src/index.js";
import type { Item } from "./item-format.js";

type Details = Readonly<Record<string, number>>;

/** A whole response, or the one that ends a stream. */
export interface Reply {
  readonly output: readonly Pick<Item, "type" | "callId">[];
  readonly usage?: {
    readonly inputTokens: number;
    readonly outputTokens: number;
    readonly inputTokensDetails?: Details | readonly Details[];
  };
}

/** Tells `call` of the reply's tool calls and usage, or that there was no reply. */
export function endCall(call: PendingCall, reply: Reply | undefined): Promise<void> {
  for (const { type, callId } of reply?.output ?? []) {
    if (type === "function_call" && callId) call.expectToolCall(callId);
  }
  return call.end(reply && usageOf(reply));
}

function usageOf({ usage }: Reply): TokenUsage | undefined {
  if (!usage?.inputTokens) return undefined;
  const details = [usage.inputTokensDetails ?? []].flat();
  const total = (field: string): number =>
    details.reduce((sum, entry) => sum + (entry[field] ?? 0), 0);
  return {
    inputTokens: usage.inputTokens,
    outputTokens: usage.outputTokens || 0,
    cacheReadTokens: total("cached_tokens"),
    cacheWriteTokens: total("cache_write_tokens"),
  };
}
