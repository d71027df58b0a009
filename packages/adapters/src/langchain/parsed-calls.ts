// LangChain shows middleware a call's arguments as the model wrote them. A rule such as "ask if
// env is prod" has to see them after the schema's defaults and transforms, as `execute` will.
import type { AIMessage, AnyAgentMiddleware, BaseMessage, Runtime } from "langchain";
import { digestOf, RecentMap, shownArguments } from "../../../core/src/host.js";
import { copyMessage } from "./message-format.js";
import type { RequestedCall, Runs } from "./runs.js";
import type { Sessions } from "./sessions.js";

interface State {
  readonly messages: readonly BaseMessage[];
}

type AfterModel = (state: State, runtime: Runtime) => unknown;

/** Swaps a call's arguments for the parsed ones, and back again unless they were edited. */
export class ParsedCalls {
  readonly #written = new RecentMap<unknown>();

  constructor(
    private readonly sessions: Sessions,
    private readonly runs: Runs,
  ) {}

  /** The same object, if the tool is not ours, cannot run, or parses to what was written. */
  async show<Call extends RequestedCall>(
    call: Call,
    state: State,
    runtime: Runtime,
  ): Promise<Call> {
    const { args } = await this.sessions.use(
      runtime,
      (session) => this.runs.toolCall(session, call, runtime, state.messages),
      () => true,
    );
    if (args === undefined) return call;
    const shown = { ...call, args: shownArguments(args, call.args) };
    if (keyOf(shown, runtime) === keyOf(call, runtime)) return call;
    this.#written.set(keyOf(shown, runtime), call.args);
    return shown;
  }

  restore<Call extends RequestedCall>(call: Call, runtime: Runtime): Call {
    const args = this.#written.get(keyOf(call, runtime));
    return args === undefined ? call : { ...call, args };
  }

  /** The middleware, with an `afterModel` that sees parsed arguments and stores the written ones. */
  around(middleware: AnyAgentMiddleware): AnyAgentMiddleware {
    const { afterModel } = middleware;
    if (!afterModel) return middleware;
    return {
      ...middleware,
      afterModel:
        typeof afterModel === "function"
          ? this.#afterModel(afterModel as AfterModel)
          : { ...afterModel, hook: this.#afterModel(afterModel.hook as AfterModel) },
    } as AnyAgentMiddleware;
  }

  #afterModel(hook: AfterModel): AfterModel {
    return async (state, runtime) => {
      const at = state.messages.findLastIndex(({ type }) => type === "ai");
      const reply = state.messages[at] as AIMessage | undefined;
      const calls = reply?.tool_calls ?? [];
      const shown = await Promise.all(calls.map((call) => this.show(call, state, runtime)));
      if (!reply || shown.every((call, index) => call === calls[index]))
        return hook(state, runtime);

      const messages = state.messages.with(at, copyMessage(reply, { tool_calls: shown }));
      const update = (await hook({ ...state, messages }, runtime)) as Partial<State> | undefined;
      if (!Array.isArray(update?.messages)) return update;
      const restore = (message: AIMessage): BaseMessage => {
        if (message.id !== reply.id || !message.tool_calls) return message;
        const written = message.tool_calls.map((call) => this.restore(call, runtime));
        return copyMessage(message, { tool_calls: written });
      };
      return { ...update, messages: update.messages.map(restore) };
    };
  }
}

const keyOf = ({ id, name, args }: RequestedCall, { configurable }: Runtime): string =>
  digestOf([configurable?.thread_id, id, name, args]);
