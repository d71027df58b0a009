import type { PromptContext } from "../context/prompt-context.js";
import { ProtocolError } from "../errors.js";
import { isBlank } from "../placement/block.js";
import { fenceParts } from "../placement/fence.js";
import { SEPARATOR } from "../placement/message-format.js";
import { textOfParts, textPart } from "../prompts/prompt-part.js";
import { describeError } from "../text/describe-error.js";
import { describeValue } from "../text/describe-value.js";
import { didYouMean } from "../text/nearest.js";
import type { BaseTool } from "../tool/base-tool.js";
import { untilAborted } from "./until-aborted.js";

/** What goes back to the model. */
export interface ToolResult {
  /** Never blank. A value that is no string is JSON. */
  readonly text: string;
  readonly isError: boolean;
}

export interface CallOptions {
  readonly toolCallId?: string;
  readonly signal?: AbortSignal;
}

/** A tool's failure is a result for the model. Only an abort or a `ProtocolError` is thrown. */
export async function callTool(
  tool: BaseTool,
  args: unknown,
  { toolCallId, signal }: CallOptions,
  ctx: Pick<PromptContext, "additionalInfo" | "intermediate">,
): Promise<ToolResult> {
  signal?.throwIfAborted();
  const notes: string[] = [];
  const result = (text: string, isError: boolean): ToolResult => ({
    text: [isBlank(text) ? "(no output)" : text, ...notes].join(SEPARATOR).toWellFormed(),
    isError,
  });
  const invocation = tool.invoke(args, {
    toolCallId,
    signal,
    additionalInfo: ctx.additionalInfo,
    get intermediate() {
      return ctx.intermediate;
    },
    appendNote(text) {
      if (typeof text !== "string")
        throw new TypeError(`A note must be a string, not ${describeValue(text)}.`);
      if (!isBlank(text))
        notes.push(textOfParts(fenceParts([textPart(text)], { tool: tool.name, kind: "note" })));
    },
  });
  try {
    return result(serialize(await untilAborted(invocation, signal)), false);
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof ProtocolError) throw error;
    return result(`Error: ${describeError(error).headline}`, true);
  }
}

export function unknownToolResult(name: string, available: readonly string[]): ToolResult {
  const text =
    `Error: there is no tool ${describeValue(name)}.${didYouMean(name, available)} ` +
    `The tools are: ${available.join(", ") || "none"}.`;
  return { text: text.toWellFormed(), isError: true };
}

function serialize(value: unknown): string {
  if (typeof value === "string") return value;
  return JSON.stringify(value, toJsonValue) ?? "";
}

/** JSON alone throws on a bigint, and prints a Map or a Set as `{}`. */
function toJsonValue(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (value instanceof Map) return Object.fromEntries(value);
  return value instanceof Set ? [...value] : value;
}
