// Tool calls in plain text, in the Hermes format that Qwen and many other open models know.
import type { ToolDefinition } from "../../../core/src/index.js";

export const CALL_OPEN = "<tool_call>";
export const CALL_CLOSE = "</tool_call>";
export const RESPONSE_OPEN = "<tool_response>";
export const RESPONSE_CLOSE = "</tool_response>";

export function describeTools(definitions: readonly ToolDefinition[]): string {
  if (definitions.length === 0) return "";
  return [
    "You can call these tools:",
    "<tools>",
    ...definitions.map((definition) => JSON.stringify({ type: "function", function: definition })),
    "</tools>",
    "To call one, write the following and stop. Its result comes in the next prompt.",
    writeCall("<tool name>", { "<parameter>": "<value>" }),
    "When the task is done, answer in plain text, with no call.",
  ].join("\n");
}

export function writeCall(name: string, args: unknown): string {
  return `${CALL_OPEN}\n${JSON.stringify({ name, arguments: args })}\n${CALL_CLOSE}`;
}
