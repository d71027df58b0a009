import { BaseTool, MultimodalPrompt, type ToolContext } from "../../../core/src/index.js";
import { describeError, isText } from "../../../core/src/internal.js";
import type { ContentBlock } from "./client.js";
import { isForUserOnly, resultParts } from "./content.js";
import { readInputSchema } from "./input-schema.js";
import type { ListedTool } from "./list-tools.js";
import { nameClass } from "./names.js";
import type { McpToolsOptions } from "./options.js";
import { forgetResources } from "./resource-cache.js";
import type { Server } from "./server.js";

/** One of a server's tools, under a legal name. It throws the cause if the tool cannot be used. */
export function remoteTool(
  server: Server,
  listed: ListedTool,
  name: string,
  options: McpToolsOptions,
): BaseTool {
  if (listed.execution?.taskSupport === "required") {
    throw new TypeError("It runs only as an MCP task, and tasks are not supported.");
  }
  const inputSchema = readInputSchema(listed.inputSchema);
  const description = [listed.description, listed.title].find(isText) ?? listed.name;

  /** The call has run, so a fault in the application must not tell the model that it failed. */
  async function showUser(content: readonly ContentBlock[], toolCtx: ToolContext): Promise<void> {
    try {
      await options.onUserContent?.(content, listed, toolCtx);
    } catch (error) {
      server.warn(
        `gave content for the user, and onUserContent failed: ${describeError(error).message}`,
      );
    }
  }

  class McpTool extends BaseTool {
    readonly name = name;
    readonly description = description;
    override readonly paramsSchema: object = inputSchema;
    override readonly needsApproval = approvalRule(listed, options);

    override async execute(
      args: Record<string, unknown>,
      toolCtx: ToolContext,
    ): Promise<string | MultimodalPrompt> {
      try {
        const result = await server.call({ name: listed.name, inputSchema }, args, toolCtx.signal);
        const forUser = result.content?.filter(isForUserOnly) ?? [];
        if (forUser.length > 0) await showUser(forUser, toolCtx);
        const parts = resultParts(result, { images: options.images === true && !result.isError });
        if (parts.some((part) => typeof part !== "string")) return new MultimodalPrompt({ parts });
        const text = parts.join("\n");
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

function approvalRule(
  listed: ListedTool,
  { needsApproval: rule = false }: McpToolsOptions,
): BaseTool["needsApproval"] {
  if (typeof rule === "boolean") return rule;
  if (typeof rule !== "function") return rule.includes(listed.name);
  return (args, toolCtx) => rule(listed, args, toolCtx);
}
