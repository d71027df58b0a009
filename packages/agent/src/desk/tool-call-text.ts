// Tool calls in plain text, in the Hermes format that Qwen and many other open models know.
import { randomUUID } from "node:crypto";
import type { ToolDefinition } from "../../../core/src/session/tool-session.js";
import type { RequestedCall } from "../llm.js";

const OPEN = "<tool_call>";
const CLOSE = "</tool_call>";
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
  return `${OPEN}\n${JSON.stringify({ name, arguments: args })}\n${CLOSE}`;
}

/** How much of a reply so far is surely not part of a tool call. */
export function visibleLength(reply: string, from: number): number {
  const call = reply.indexOf(OPEN, from);
  if (call >= 0) return call;
  const last = reply.lastIndexOf("<");
  return last >= from && OPEN.startsWith(reply.slice(last)) ? last : reply.length;
}

/** The text before the first call, and the calls. A result that the model made up ends them. */
export function parseReply(reply: string): { text: string; calls: RequestedCall[] } {
  const calls: RequestedCall[] = [];
  let start = reply.indexOf(OPEN);
  const text = start < 0 ? reply : reply.slice(0, start);
  while (start >= 0) {
    const body = start + OPEN.length;
    const end = endOfBody(reply, body);
    calls.push(readCall(reply.slice(body, end)));
    start = reply.indexOf(OPEN, end);
    if (reply.slice(end, Math.max(start, end)).includes(RESPONSE_OPEN)) break;
  }
  return { text, calls };
}

/** The closing tag, unless it is inside a JSON string. Models often leave the last one out. */
function endOfBody(reply: string, from: number): number {
  let inString = false;
  for (let at = from; at < reply.length; at++) {
    if (inString && reply[at] === "\\") at++;
    else if (reply[at] === '"') inString = !inString;
    else if (!inString && reply.startsWith(CLOSE, at)) return at;
  }
  return reply.length;
}

function readCall(body: string): RequestedCall {
  const toolCallId = randomUUID();
  try {
    const call = JSON.parse(body.trim().replace(/^```(?:json)?|```$/g, ""));
    if (typeof call.name !== "string") throw new SyntaxError("it has no name");
    const args = call.arguments ?? call.parameters ?? {};
    return {
      toolCallId,
      toolName: call.name,
      input: typeof args === "string" ? JSON.parse(args) : args,
    };
  } catch (error) {
    const problem = `a call must be {"name": …, "arguments": {…}} in JSON: ${(error as Error).message}`;
    return {
      toolCallId,
      toolName: /"name"\s*:\s*"([\w-]+)"/.exec(body)?.[1] ?? "",
      input: body,
      problem,
    };
  }
}
