import { jsonSchema, type LanguageModel, type Tool, type ToolSet } from "ai";
import type { ToolDefinition, ToolSession } from "../../../core/src/session/tool-session.js";
import { type AdapterOptions, checkAdapterOptions } from "../host/adapter-options.js";
import { bridgeOf } from "../host/bridge.js";
import { checkHostTools, checkNoClash, checkSession } from "../host/session-checks.js";
import { type WrappedModel, wrapModel } from "./wrap-model.js";

export interface WithToolSessionOptions<Tools extends ToolSet = ToolSet> extends AdapterOptions {
  readonly model: LanguageModel;
  /** The AI SDK's own tools. Give them here: a `tools` key after the spread replaces the session's. */
  readonly tools?: Tools;
}

/**
 * One conversation's tools and segments, to spread into `generateText`, `streamText` or
 * `new ToolLoopAgent`. A model that `prepareStep` swaps in has to come from here as well.
 */
export function withToolSession<Tools extends ToolSet = Record<never, never>>(
  session: ToolSession,
  options: WithToolSessionOptions<Tools>,
): { model: WrappedModel; tools: Tools & Record<string, Tool> } {
  checkSession(session);
  checkAdapterOptions(options, ["model", "tools"]);
  const { model, tools = {} as Tools } = options;
  if (Array.isArray(tools)) {
    throw new TypeError(
      "tools must be the AI SDK's own tools, by name: { weather: tool(…) }. " +
        "A BaseTool goes in the ToolSession.",
    );
  }
  checkHostTools(Object.values(tools));
  checkNoClash(session, Object.keys(tools));
  const ours = session.definitions.map((tool) => [tool.name, toSdkTool(session, tool)] as const);
  return {
    model: wrapModel(model, session, options),
    tools: { ...Object.fromEntries(ours), ...tools },
  };
}

function toSdkTool(session: ToolSession, { name, description, parameters }: ToolDefinition): Tool {
  return {
    description,
    inputSchema: jsonSchema(parameters),
    async execute(args, { toolCallId, abortSignal: signal }) {
      const { text, isError } = await bridgeOf(session).call(name, args, { toolCallId, signal });
      if (isError) throw new ToolFailure(text);
      return text;
    },
  };
}

/** The SDK marks a result as an error only if it is thrown. */
class ToolFailure extends Error {
  /** Version 6 sends the model the message, and version 7 this. */
  override toString(): string {
    return this.message;
  }
}
