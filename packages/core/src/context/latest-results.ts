import { type Message, type MessagePart, partsOf } from "./message.js";
import type { PromptContext } from "./prompt-context.js";

/**
 * What a tool returned the last time that the model called it, in this turn or an earlier one: a
 * value for each call of that reply, without those that failed. Hosts store a value as text, so a
 * result that is the JSON of an object or an array comes back parsed.
 */
export function latestResults<Result = unknown>(
  ctx: Pick<PromptContext, "conversation" | "intermediate">,
  toolName: string,
): Result[] {
  const thisTurn = resultsIn(ctx.intermediate, toolName);
  return (thisTurn.length > 0 ? thisTurn : resultsIn(ctx.conversation, toolName)) as Result[];
}

function resultsIn(messages: readonly Message[], toolName: string): unknown[] {
  const results: unknown[] = [];
  for (const message of messages.toReversed()) {
    const own = partsOf(message).filter((part) => isResultOf(toolName, part));
    results.unshift(...own.map(valueOf));
    if (message.role !== "tool" && results.length > 0) break;
  }
  return results;
}

type Output = { readonly type: string; readonly value?: unknown };

function isResultOf(toolName: string, part: MessagePart): boolean {
  if (part.type !== "tool-result" || part.toolName !== toolName) return false;
  return ["text", "json", "content"].includes((part.output as Output | undefined)?.type ?? "");
}

function valueOf(part: MessagePart): unknown {
  const { type, value } = part.output as Output;
  if (type !== "text" || !/^\s*[[{]/.test(String(value))) return value;
  try {
    return JSON.parse(String(value));
  } catch {
    return value;
  }
}
