import type { Collection } from "../collector/collection.js";
import { checkContext, type PromptContext } from "../context/prompt-context.js";
import type { Family } from "../declaration/positions.js";
import { randomId } from "../platform/random-id.js";
import { unknownOptions } from "../text/unknown-options.js";
import type { BaseTool } from "../tool/base-tool.js";
import type { ToolDefinition } from "../tool/tool-definition.js";
import { claimTools } from "./ownership.js";
import { SESSION_OPTIONS, type ToolSessionOptions } from "./session-options.js";
import { SessionState } from "./session-state.js";
import {
  HEADER,
  readSnapshot,
  type SavedToolSession,
  type ToolSessionSnapshot,
} from "./snapshot.js";
import { type Approve, createToolCall, executeIfApproved, parseArguments } from "./tool-call.js";
import { resultOf, type ToolResult, unknownToolResult } from "./tool-result.js";
import { restoreStates, saveStates } from "./tool-states.js";
import type { Step } from "./turns.js";

export interface SessionCollectOptions {
  /** Tool names; default all. Names that are not the session's, such as a host's, are allowed. */
  readonly activeTools?: Iterable<string>;
  /** Aborts the tools' `prepare`. */
  readonly signal?: AbortSignal;
}

export interface CallOptions {
  /** Default: a random id. */
  readonly toolCallId?: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal;
  /** The context of the model call that asked for this one. Default: the latest one collected. */
  readonly ctx?: PromptContext;
  /** Decides on a call that needs approval. Without it, such a call is denied. */
  readonly approve?: Approve;
}

/** One conversation's tool instances, with their prefetched values and what was sent. */
export class ToolSession {
  readonly tools: readonly BaseTool[];
  /** The tools that a model can call: those with `execute`. */
  readonly definitions: readonly ToolDefinition[];
  /** @internal A property, so that an adapter from the package's other build can read it. */
  readonly state: SessionState;

  #unclaimedStates: Readonly<Record<string, unknown>> = {};

  constructor(options: ToolSessionOptions) {
    this.state = new SessionState(options);
    this.tools = this.state.tools;
    this.definitions = this.state.definitions;
    for (const warning of unknownOptions("ToolSession", options, SESSION_OPTIONS)) {
      this.state.logger.warn(warning, {});
    }
    // Last, so that a session that is refused leaves its tools free.
    claimTools(this.tools, () => this.state.logger);
  }

  /** Names the conversation in receipts. It survives saving and restoring. */
  get id(): string {
    return this.state.id;
  }

  /** Prefetches, then collects. A new context whose `step` is 0 begins a turn. */
  async collect<F extends Family>(
    family: F,
    ctx: PromptContext,
    options: SessionCollectOptions = {},
  ): Promise<Collection<F>> {
    checkContext(ctx);
    // Only the latest context marks a retry: an application may use one again for a later turn.
    const { latest } = this.state;
    return this.state.collect(family, latest.ctx === ctx ? latest : this.#stepOf(ctx), options);
  }

  /** Runs a model's tool call. Bad arguments, an unknown name and a tool's error are results. */
  async call(name: string, args: unknown, options: CallOptions = {}): Promise<ToolResult> {
    const { state } = this;
    const { toolCallId = randomId(), signal, ctx = state.latest.ctx } = options;
    const tool = this.tools.find((candidate) => candidate.name === name && candidate.execute);
    if (!tool) {
      const names = this.definitions.map((known) => known.name);
      return unknownToolResult(name, names);
    }
    signal?.throwIfAborted();
    const step = state.latest.ctx === ctx ? state.latest : this.#stepOf(ctx);
    const setting = { state, step, toolCallId, input: args, signal, takesImages: true };
    const call = createToolCall(tool, await parseArguments(tool, args), setting);
    return resultOf(await executeIfApproved(call, { toolCallId, toolName: name }, options));
  }

  /** The append record and each tool's opt-in state, as JSON. It holds prompt text. */
  save(): ToolSessionSnapshot {
    const { id, calls, delivery, built, modelResults } = this.state;
    const saved: SavedToolSession = {
      ...HEADER,
      id,
      calls,
      record: delivery.record,
      tools: { ...this.#unclaimedStates, ...saveStates(this.tools) },
      built: built.fingerprints,
      results: modelResults.save(),
    };
    return JSON.parse(JSON.stringify(saved));
  }

  /** Takes up a saved conversation. State for a tool that is not here is kept for the next save. */
  restore(snapshot: unknown): this {
    const { state } = this;
    const saved = readSnapshot(snapshot);
    this.#unclaimedStates = restoreStates(this.tools, saved.tools);
    for (const tool of Object.keys(this.#unclaimedStates)) {
      state.logger.warn(`The snapshot has state for "${tool}", which no tool here takes.`, {
        tool,
      });
    }
    state.id = saved.id;
    state.calls = saved.calls;
    state.delivery = { record: saved.record };
    state.built.fingerprints = saved.built ?? [];
    state.modelResults.restore(saved.results ?? {});
    return this;
  }

  #stepOf(ctx: PromptContext): Step {
    return { ctx, turn: this.state.turns.find(ctx, ctx.now) };
  }
}
