import type { ModelMessage, ToolResultPart } from "ai";
import { resultOutput } from "../../adapters/src/ai-sdk/sdk-format.js";
import {
  isReasoning,
  type SdkMessage,
  type SdkPart,
  sdkParts,
} from "../../adapters/src/ai-sdk/sdk-message.js";
import { isBlank } from "../../core/src/host.js";
import type { ToolResult } from "../../core/src/index.js";
import {
  isObject,
  kindOf,
  legalToolName,
  readOnlyCopy,
  toBase64,
} from "../../core/src/internal.js";
import type { ToolCall } from "./llm.js";

/** How the session closes a turn that failed. Saved histories hold these words. */
export const STOP_NOTE = "(The turn was stopped here.)";

export const INTERRUPTED: ToolResult = {
  text: "Error: the run was stopped before this call finished.",
  isError: true,
};

export function isStopNote(message: ModelMessage | undefined): boolean {
  if (message?.role !== "assistant") return false;
  const parts = sdkParts(message as SdkMessage);
  return parts.length === 1 && parts[0]?.text === STOP_NOTE;
}

/** A frozen, well-formed, JSON copy: what is sent now is what a resumed session will send. */
export function toStored<T>(value: T, name: string): T {
  // The first copy refuses a cycle, with its path.
  const json = JSON.stringify(readOnlyCopy(value, name), toJsonValue);
  return readOnlyCopy(JSON.parse(withoutLoneSurrogates(json)), name);
}

/** `JSON.stringify` escapes a surrogate only if it is alone, in a key as in a value. */
function withoutLoneSurrogates(json: string): string {
  return json.replace(/(\\\\)|\\ud[89a-f][0-9a-f]{2}/g, (_, backslash) => backslash ?? "\ufffd");
}

function toJsonValue(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // `value` has been through `toJSON`, which spells a Buffer out as numbers.
  const original = this[key];
  if (kindOf(original) === "ArrayBuffer") return toBase64(new Uint8Array(original as ArrayBuffer));
  return kindOf(original) === "Uint8Array" ? toBase64(original as Uint8Array) : value;
}

/** A reply in a form that providers take back: not empty, and with calls that are well formed. */
export function storedReply(messages: readonly ModelMessage[]): readonly ModelMessage[] {
  const kept = messages.flatMap((message): ModelMessage[] => {
    if (message.role !== "assistant" || typeof message.content === "string") return [message];
    const content = message.content
      .filter((part) => part.type !== "text" || !isBlank(part.text) || part.providerOptions)
      .map((part) => (part.type === "tool-call" ? { ...part, ...wellFormed(part) } : part));
    return content.length > 0 ? [{ ...message, content }] : [];
  });
  return kept.some(saysSomething)
    ? toStored(kept, "reply")
    : [assistantNote("(The model gave an empty reply.)")];
}

/** Providers refuse a message that holds only thinking. */
function saysSomething(message: ModelMessage): boolean {
  return sdkParts(message as SdkMessage).some((part) => !isReasoning(part) && !isBlankText(part));
}

export function isBlankText({ type, text = "" }: Pick<SdkPart, "type" | "text">): boolean {
  return type === "text" && isBlank(text);
}

function wellFormed({ toolName, input }: ToolCall): Pick<ToolCall, "toolName" | "input"> {
  return { toolName: legalToolName(toolName), input: isObject(input) ? input : {} };
}

export function resultPart({ toolCallId, toolName }: ToolCall, result: ToolResult): ToolResultPart {
  const output = resultOutput(result, result.isError);
  return { type: "tool-result", toolCallId, toolName: legalToolName(toolName), output };
}

/** Stands where a reply should be: some providers refuse a user message after anything else. */
export function assistantNote(text: string): ModelMessage {
  return toStored({ role: "assistant", content: [{ type: "text", text }] }, "reply");
}
