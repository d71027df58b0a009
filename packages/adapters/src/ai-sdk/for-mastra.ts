import type { Tool, ToolResultPart } from "ai";
import type { ToolDefinition } from "../../../core/src/index.js";

type Output = ToolResultPart["output"];
type FinishedCall = Parameters<NonNullable<Tool["toModelOutput"]>>[0];

/**
 * The same tool, with what Mastra needs as well. Mastra takes the AI SDK's tools, but calls them
 * in its own way. The SDK sees no difference.
 */
export function forMastra(tool: Tool, { name, parameters }: ToolDefinition): Tool & { id: string } {
  const { execute, toModelOutput } = tool as Required<Tool>;
  const json = (): object => structuredClone(parameters);
  // Mastra refuses an async `validate`, and reads this one first. The session validates later.
  const standard = {
    version: 1,
    vendor: "inject-prompt",
    validate: (value: unknown) => ({ value }),
    jsonSchema: { input: json, output: json },
  };

  return {
    ...tool,
    id: name,
    inputSchema: Object.defineProperty(tool.inputSchema, "~standard", { value: standard }),
    async execute(input: unknown, execution) {
      const output: unknown = await execute(input, execution);
      if (!("requestContext" in execution)) return output;
      // Mastra's `toModelOutput` gets no id by which to find a result's images again.
      const read = await toModelOutput({ toolCallId: execution.toolCallId, input, output });
      return read.type === "content" ? read : output;
    },
    toModelOutput: (given: unknown) =>
      isFinishedCall(given) ? toModelOutput(given) : fromBareOutput(given),
  } as Tool & { id: string };
}

/** What the SDK gives `toModelOutput`. Mastra gives it only the output. */
function isFinishedCall(given: unknown): given is FinishedCall {
  return ["toolCallId", "output"].every((field) => field in Object(given));
}

/** A value stays one, so that the next model call finds the text that was kept for it. */
function fromBareOutput(output: unknown): Output {
  if (typeof output === "string") return { type: "text", value: output };
  const { type, value } = Object(output) as { type?: unknown; value?: unknown };
  const isContent = type === "content" && Array.isArray(value);
  return (isContent ? output : { type: "json", value: output }) as Output;
}
