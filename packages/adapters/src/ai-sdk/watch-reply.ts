import type { PendingCall } from "../../../core/src/host.js";
import type { TokenUsage } from "../../../core/src/index.js";

/** A piece of a reply, whole or streamed. */
interface ReplyPart {
  readonly type: string;
  readonly toolCallId?: string;
  readonly usage?: ProviderUsage;
}

/** Plain numbers in version 2 of the model specification, and broken down from version 3. */
interface ProviderUsage {
  readonly inputTokens?: number | { total?: number; cacheRead?: number; cacheWrite?: number };
  readonly outputTokens?: number | { total?: number };
  readonly cachedInputTokens?: number;
}

/** Tells `call` of a whole reply's tool calls and usage. */
export async function watchReply(
  call: PendingCall,
  { content, usage }: { readonly content: readonly ReplyPart[]; readonly usage: ProviderUsage },
): Promise<void> {
  for (const part of content) noteToolCall(call, part);
  await call.end(toTokenUsage(usage));
}

/** The same stream, which tells `call` of each tool call before the SDK sees it. */
export function watchStream<Part extends ReplyPart>(
  call: PendingCall,
  stream: ReadableStream<Part>,
): ReadableStream<Part> {
  const reader = stream.getReader();
  let ending: Promise<void> | undefined;
  const end = (usage?: ProviderUsage): Promise<void> => (ending ??= call.end(toTokenUsage(usage)));
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read().catch(async (error: unknown) => {
        await end();
        throw error;
      });
      try {
        if (done || value.type === "finish") await end(value?.usage);
      } catch (error) {
        // As a part, a failed save reaches `onError` and the client. Thrown, it would cut the connection.
        controller.enqueue({ type: "error", error } as ReplyPart as Part);
        controller.close();
        return reader.cancel(error);
      }
      if (done) return controller.close();
      noteToolCall(call, value);
      controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason).finally(end),
  });
}

function noteToolCall(call: PendingCall, { type, toolCallId }: ReplyPart): void {
  if (type === "tool-call" && toolCallId !== undefined) call.expectToolCall(toolCallId);
}

function toTokenUsage(usage: ProviderUsage = {}): TokenUsage | undefined {
  const { inputTokens: input, outputTokens: output, cachedInputTokens: cacheRead } = usage;
  const tokens = typeof input === "object" ? input : { total: input, cacheRead, cacheWrite: 0 };
  if (!tokens.total) return undefined;
  return {
    inputTokens: tokens.total,
    outputTokens: (typeof output === "object" ? output.total : output) || 0,
    cacheReadTokens: tokens.cacheRead || 0,
    cacheWriteTokens: tokens.cacheWrite || 0,
  };
}
