import { DynamicStructuredTool, ToolMessage, type ToolRuntime } from "langchain";
import type { ToolDefinition, ToolSession } from "../../../core/src/session/tool-session.js";
import { bridgeOf } from "../host/bridge.js";
import type { Sessions } from "./sessions.js";

export type ToolsOf = (session: ToolSession) => readonly DynamicStructuredTool[];

/** A session's tools as LangChain's. They are made once, since LangChain compares them by identity. */
export function sessionTools(sessions: Sessions): ToolsOf {
  const made = new WeakMap<ToolSession, readonly DynamicStructuredTool[]>();
  return (session) => {
    const tools = made.get(session) ?? session.definitions.map((tool) => translate(tool, sessions));
    made.set(session, tools);
    return tools;
  };
}

function translate(
  { name, description, parameters }: ToolDefinition,
  sessions: Sessions,
): DynamicStructuredTool {
  return new DynamicStructuredTool({
    name,
    description,
    schema: parameters,
    // LangChain checks the arguments first, and would otherwise not say what is wrong with them.
    verboseParsingErrors: true,
    async func(args, _run, config = {}) {
      const { toolCallId, signal } = config as Partial<ToolRuntime>;
      const { text, isError } = await sessions.use(
        config,
        (session) => bridgeOf(session).call(name, args, { toolCallId, signal }),
        () => true,
      );
      const status = isError ? "error" : "success";
      return new ToolMessage({ name, content: text, status, tool_call_id: toolCallId ?? "" });
    },
  });
}
