import {
  type Model,
  type Tool,
  tool,
  type ToolInputParameters,
  type ToolOptions,
} from "@openai/agents";
import type { ToolDefinition, ToolSession } from "../../../core/src/session/tool-session.js";
import { type AdapterOptions, checkAdapterOptions, checkList } from "../host/adapter-options.js";
import { bridgeOf } from "../host/bridge.js";
import { checkHostTools, checkNoClash, checkSession } from "../host/session-checks.js";
import { wrapModel } from "./wrap-model.js";

export interface WithToolSessionOptions<Context = unknown> extends AdapterOptions {
  /** A model, or a name for the default model provider. */
  readonly model: Model | string;
  /** The SDK's own tools. Give them here: a `tools` key after the spread replaces the session's. */
  readonly tools?: readonly Tool<Context>[];
}

/** One conversation's tools and segments, to spread into `new Agent`. */
export function withToolSession<Context = unknown>(
  session: ToolSession,
  options: WithToolSessionOptions<Context>,
): { model: Model; tools: Tool<Context>[] } {
  checkSession(session);
  checkAdapterOptions(options, ["model", "tools"]);
  const { model, tools = [] } = options;
  checkList("tools", tools);
  checkHostTools(tools);
  checkNoClash(
    session,
    tools.map(({ name }) => name),
  );
  return {
    model: wrapModel(model, session, options),
    tools: [...session.definitions.map((own) => toAgentTool<Context>(session, own)), ...tools],
  };
}

type LooseSchema = NonNullable<
  Extract<ToolOptions<ToolInputParameters>, { strict: false }>["parameters"]
>;

function toAgentTool<Context>(
  session: ToolSession,
  { name, description, parameters }: ToolDefinition,
): Tool<Context> {
  const agentTool = tool<LooseSchema, Context>({
    name,
    description,
    parameters: parameters as LooseSchema,
    // Strict mode refuses optional parameters. The session validates the arguments.
    strict: false,
    async execute(args, _context, details) {
      const options = { toolCallId: details?.toolCall?.callId, signal: details?.signal };
      return (await bridgeOf(session).call(name, args, options)).text;
    },
  });
  // `tool` turns "-" into "_", which would part the tool from its hook and its policy.
  return Object.assign(agentTool, { name });
}
