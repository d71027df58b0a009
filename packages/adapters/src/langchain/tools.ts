import {
  type BaseMessage,
  DynamicStructuredTool,
  type Runtime,
  ToolMessage,
  type ToolRuntime,
} from "langchain";
import { printValue, textAndImages } from "../../../core/src/host.js";
import type { ToolDefinition, ToolSession } from "../../../core/src/index.js";
import { executeOrPause } from "./approval.js";
import { DIALECT } from "./message-format.js";
import type { RequestedCall, Runs } from "./runs.js";
import type { Sessions } from "./sessions.js";

export type ToolsOf = (session: ToolSession) => readonly DynamicStructuredTool[];

type Config = Partial<ToolRuntime<{ messages?: BaseMessage[] }>> & Runtime;

/** A session's tools as LangChain's. They are made once, since LangChain compares them by identity. */
export function sessionTools(sessions: Sessions, runs: Runs): ToolsOf {
  const made = new WeakMap<ToolSession, readonly DynamicStructuredTool[]>();
  const translate = ({ name, description, parameters }: ToolDefinition): DynamicStructuredTool => {
    const func: DynamicStructuredTool["func"] = (args, _run, config = {}) =>
      sessions.use(
        config,
        (session) => runTool(runs, session, { name, args }, config as Config),
        () => true,
      );
    // LangChain would validate by its own reading of the schema. That is left to the session.
    const unchecked = new DynamicStructuredTool({ name, description, schema: {}, func });
    const offered = new DynamicStructuredTool({ name, description, schema: parameters, func });
    return Object.assign(offered, { call: unchecked.call.bind(unchecked) });
  };
  return (session) => {
    const tools = made.get(session) ?? session.definitions.map(translate);
    made.set(session, tools);
    return tools;
  };
}

async function runTool(
  runs: Runs,
  session: ToolSession,
  { name, args }: { readonly name: string; readonly args: unknown },
  { toolCallId: id, state, context, store, configurable, writer, interrupt, signal }: Config,
): Promise<ToolMessage> {
  const runtime = { context, store, configurable, writer, interrupt, signal } as Runtime;
  const call = await runs.toolCall(session, { id, name, args }, runtime, state?.messages);
  const mayAsk = session.tools.find((tool) => tool.name === name)?.needsApproval;
  const waitingCalls = (): Promise<RequestedCall["id"][]> =>
    runs.waitingWith(session, id, runtime, state?.messages);
  const result = await (mayAsk
    ? executeOrPause({ id, name, args }, call, runtime, waitingCalls)
    : call.execute());
  const givesValue = runs.options.results === "values" && !result.isError;
  let content = textAndImages(result, DIALECT);
  if (givesValue && !result.images) {
    content = printValue(result.value);
    await runs.of(session, runtime).keepModelResult(name, id ?? "", content, result);
  }
  return new ToolMessage({
    name,
    content: content as ToolMessage["content"],
    status: result.isError ? "error" : "success",
    tool_call_id: id ?? "",
    ...(givesValue && { artifact: storable(result.value) }),
  });
}

/** A checkpointer that cannot write one value, such as a bigint, silently loses all the messages. */
function storable(value: unknown): unknown {
  try {
    JSON.stringify(value);
    return value;
  } catch {
    return JSON.parse(printValue([value]))[0];
  }
}
