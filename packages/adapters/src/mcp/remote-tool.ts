import { BaseTool, type ToolContext } from "../../../core/src/index.js";
import { isText } from "../../../core/src/internal.js";
import { resultText } from "./content.js";
import { readInputSchema } from "./input-schema.js";
import type { ListedTool } from "./list-tools.js";
import { nameClass } from "./names.js";
import { forgetResources } from "./resource-cache.js";
import type { Server } from "./server.js";

/** One of a server's tools, under a legal name. It throws the cause if the tool cannot be used. */
export function remoteTool(server: Server, listed: ListedTool, name: string): BaseTool {
  if (listed.execution?.taskSupport === "required") {
    throw new TypeError("It runs only as an MCP task, and tasks are not supported.");
  }
  const inputSchema = readInputSchema(listed.inputSchema);
  const description = [listed.description, listed.title].find(isText) ?? listed.name;

  class McpTool extends BaseTool {
    readonly name = name;
    readonly description = description;
    override readonly paramsSchema: object = inputSchema;

    override async execute(
      args: Record<string, unknown>,
      { signal }: ToolContext,
    ): Promise<string> {
      try {
        const result = await server.call({ name: listed.name, inputSchema }, args, signal);
        const text = resultText(result);
        if (result.isError) throw new Error(text || "The tool failed, and gave no reason.");
        return text;
      } finally {
        // The news of a change may come after the result, too late for the next model call.
        if (listed.annotations?.readOnlyHint !== true) forgetResources(server);
      }
    }
  }
  nameClass(McpTool, `a tool of ${server.label}`);
  return new McpTool();
}
