import type { ModelMessage } from "ai";
import { jsonSchemaIssues } from "../../core/src/json/json-schema-issues.js";
import { ToolSession, type ToolSessionOptions } from "../../core/src/session/tool-session.js";
import { describeValue } from "../../core/src/text/describe-value.js";
import type { BaseTool } from "../../core/src/tool/base-tool.js";
import { AgentSession } from "./agent-session.js";
import type { ChatLLM } from "./chat/chat-llm.js";
import type { DeskLLM } from "./desk/desk-llm.js";
import { toStored } from "./history.js";
import { type AgentSnapshot, HISTORY_SCHEMA, readSnapshot } from "./snapshot.js";
import { NO_USAGE } from "./usage.js";

const DEFAULT_MAX_STEPS = 20;

/** `Init` is whatever the application knows of a session as it starts: a user, a folder. */
export interface AgentOptions<Init> extends Omit<ToolSessionOptions, "tools"> {
  readonly llm: ChatLLM | DeskLLM | ((init: Init) => ChatLLM | DeskLLM);
  /** Makes one session's tools. It must construct new ones, unless they are `shared`. */
  readonly tools?: (init: Init) => Iterable<BaseTool> | Promise<Iterable<BaseTool>>;
  /** The most model calls in one run. Default 20. */
  readonly maxSteps?: number;
  /** The names of the tools that are active for a model call, or `undefined` for all. */
  readonly activeTools?: (step: {
    readonly step: number;
    readonly intermediate: readonly ModelMessage[];
    readonly init: Init;
  }) => readonly string[] | undefined;
}

/** A model, a way to make tools, and limits. One agent serves any number of sessions. */
export class Agent<Init = void> {
  readonly #options: AgentOptions<Init>;

  constructor(options: AgentOptions<Init>) {
    const { llm, tools, maxSteps = DEFAULT_MAX_STEPS } = options;
    if (typeof llm !== "function") checkLLM(llm);
    if (tools !== undefined && typeof tools !== "function") {
      throw new TypeError(
        "tools must be a function, as in () => [new MyTool()], since each session needs its own.",
      );
    }
    if (!Number.isInteger(maxSteps) || maxSteps < 1) {
      throw new RangeError(
        `maxSteps must be a whole number, 1 or more, not ${describeValue(maxSteps)}.`,
      );
    }
    this.#options = { ...options };
  }

  /** Starts a conversation, which may follow earlier messages of the application's own. */
  async createSession(
    init: Init,
    options: { readonly history?: readonly ModelMessage[] } = {},
  ): Promise<AgentSession> {
    const history = toStored(options.history ?? [], "history");
    const [issue] = jsonSchemaIssues(HISTORY_SCHEMA, history, "history");
    if (issue) throw new TypeError(`${issue} The history must be AI SDK model messages.`);
    return this.#open(init, await this.#toolSession(init), { history, usage: NO_USAGE });
  }

  /** Goes on with a saved conversation, in this process or another. */
  async resume(snapshot: unknown, init: Init): Promise<AgentSession> {
    const { history, usage, toolSession } = readSnapshot(snapshot);
    const restored = (await this.#toolSession(init)).restore(toolSession);
    return this.#open(init, restored, { history: toStored(history, "history"), usage });
  }

  async #toolSession(init: Init): Promise<ToolSession> {
    const { tools = () => [] } = this.#options;
    return new ToolSession({ ...this.#options, tools: await tools(init) });
  }

  #open(
    init: Init,
    toolSession: ToolSession,
    state: Pick<AgentSnapshot, "history" | "usage">,
  ): AgentSession {
    const { llm, activeTools, maxSteps = DEFAULT_MAX_STEPS } = this.#options;
    return new AgentSession({
      ...state,
      llm: typeof llm === "function" ? checkLLM(llm(init)) : llm,
      toolSession,
      maxSteps,
      chooseTools: (step, intermediate) => activeTools?.({ step, intermediate, init }),
    });
  }
}

function checkLLM(llm: ChatLLM | DeskLLM): ChatLLM | DeskLLM {
  if (typeof llm?.beginTurn === "function") return llm;
  throw new TypeError(
    `llm must be a ChatLLM or a DeskLLM, as in new ChatLLM({ model }), but is ${describeValue(llm)}.`,
  );
}
