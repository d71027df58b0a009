import { toJsonSchema } from "@langchain/core/utils/json_schema";
import type { ModelRequest, Runtime, SystemMessage } from "langchain";
import type { ToolSession } from "../../../core/src/session/tool-session.js";
import type { AdapterOptions } from "../host/adapter-options.js";
import { bridgeOf } from "../host/bridge.js";
import { describeModel } from "./describe-model.js";
import { foldSystemMessages, MESSAGE_FORMAT } from "./message-format.js";

/** The fields that LangChain's tools, and providers' plain definitions, may have. */
interface AnyTool {
  readonly name?: string;
  readonly description?: string;
  readonly schema?: Parameters<typeof toJsonSchema>[0];
  readonly cache_control?: unknown;
  readonly extras?: { readonly cache_control?: unknown };
}

/** The request with the session's segments. The stored messages are left as they are. */
export async function injectSegments(
  request: ModelRequest,
  session: ToolSession,
  options: AdapterOptions<Runtime>,
): Promise<ModelRequest> {
  const { systemMessage, runtime } = request;
  const tools = request.tools as readonly AnyTool[];
  const { model, limits, hasOneSystemMessage } = describeModel(request.model, runtime);
  const call = {
    key: request.state.messages,
    source: runtime,
    messages: request.systemPrompt ? [systemMessage, ...request.messages] : request.messages,
    model,
    limits,
    tools: tools.map(defineTool),
    reservedBreakpoints: tools.filter((tool) => (tool.extras ?? tool).cache_control).length,
    cachesItself: Boolean(request.modelSettings?.cache_control),
    signal: runtime.signal,
  };
  const injected = await bridgeOf(session).inject(MESSAGE_FORMAT, call, options);
  const messages = hasOneSystemMessage ? foldSystemMessages(injected.messages) : injected.messages;
  const hasSystem = messages[0]?.type === "system";
  const offered = request.tools.filter(({ name }) => !injected.inactive.has(name as string));
  return {
    ...request,
    systemMessage: hasSystem ? (messages.shift() as SystemMessage) : systemMessage,
    messages,
    tools: offered,
    ...(offered.length === 0 && tools.length > 0 && { toolChoice: undefined }),
  };
}

function defineTool(tool: AnyTool): { name: string; toJSON(): unknown } {
  const { name = "", description, schema } = tool;
  // Converted on demand, since only append delivery reads more than the name.
  const toJSON = (): unknown =>
    schema ? [name, description, toJsonSchema(schema)] : { ...tool, cache_control: undefined };
  return { name, toJSON };
}
