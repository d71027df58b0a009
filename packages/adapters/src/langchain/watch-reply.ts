import type { AIMessage } from "langchain";
import type { PendingCall } from "../../../core/src/host.js";
import type { TokenUsage } from "../../../core/src/index.js";

/** Makes the model call, and tells `call` of the reply's tool calls and usage. */
export async function watchReply(
  call: PendingCall,
  send: () => AIMessage | Promise<AIMessage>,
): Promise<AIMessage> {
  let reply: AIMessage | undefined;
  try {
    reply = await send();
    for (const { id } of reply.tool_calls ?? []) if (id) call.expectToolCall(id);
    return reply;
  } finally {
    await call.end(reply && usageOf(reply));
  }
}

function usageOf({ usage_metadata: usage }: AIMessage): TokenUsage | undefined {
  if (!usage?.input_tokens) return undefined;
  return {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens || 0,
    cacheReadTokens: usage.input_token_details?.cache_read || 0,
    cacheWriteTokens: usage.input_token_details?.cache_creation || 0,
  };
}
