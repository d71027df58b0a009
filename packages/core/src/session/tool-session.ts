import { randomUUID } from "node:crypto";
import type { Collection, ReceiptRow } from "../collector/collection.js";
import {
  activeSet,
  type CollectorOptions,
  PromptCollector,
} from "../collector/prompt-collector.js";
import {
  createLazyContext,
  createPromptContext,
  type LazyContextOptions,
  type PromptContext,
} from "../context/prompt-context.js";
import type { Family } from "../declaration/positions.js";
import { ChatChannel } from "../delivery/chat-channel.js";
import { defaultLogger, type Logger } from "../logging/logger.js";
import type { CallReceipt } from "../receipts/call-receipt.js";
import { type ReceiptListener, Reporter } from "../receipts/reporter.js";
import type { BaseTool } from "../tool/base-tool.js";
import { type JsonSchema, jsonSchemaOf } from "../tool/params-schema.js";
import { type CallOptions, callTool, type ToolResult, unknownToolResult } from "./call-tool.js";
import { claimTools } from "./ownership.js";
import { Prefetcher } from "./prefetcher.js";
import {
  HEADER,
  readSnapshot,
  type SavedToolSession,
  type ToolSessionSnapshot,
} from "./snapshot.js";
import { restoreStates, saveStates } from "./tool-states.js";

export interface ToolSessionOptions extends CollectorOptions {
  readonly tools: Iterable<BaseTool>;
  /** The deadline for each tool's `prepare`. Default 5,000. */
  readonly prepareTimeoutMs?: number;
  /** Called with every model call's receipt, just before the call. */
  readonly onReceipt?: ReceiptListener;
  /** For the context of every call. */
  readonly additionalInfo?: object;
  readonly locale?: string;
}

/** A tool as the model is told of it. */
export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
}

/** One conversation's tool instances, with their prefetched values and what was sent. */
export class ToolSession {
  readonly tools: readonly BaseTool[];
  /** The tools that a model can call: those with `execute`. */
  readonly definitions: readonly ToolDefinition[];
  /** @internal Their names. No host lists them, so no host's filter can turn them off. */
  readonly contextOnlyTools: readonly string[];
  /** @internal */
  readonly chat: ChatChannel = new ChatChannel(this);

  readonly #collector: PromptCollector;
  readonly #prefetcher: Prefetcher;
  readonly #reporter: Reporter | undefined;
  readonly #logger: () => Logger;
  readonly #defaults: Pick<ToolSessionOptions, "additionalInfo" | "locale">;
  #id: string = randomUUID();
  #calls = 0;
  /** The latest model call's context, which the tools that it calls share. */
  #ctx: PromptContext;
  #unclaimedStates: Readonly<Record<string, unknown>> = {};

  constructor(options: ToolSessionOptions) {
    const { logger, onReceipt, additionalInfo, locale } = options;
    this.#collector = new PromptCollector(options.tools, options);
    this.tools = this.#collector.tools;
    this.definitions = this.tools.filter((tool) => tool.execute).map(define);
    this.contextOnlyTools = this.tools.filter((tool) => !tool.execute).map(({ name }) => name);
    this.#prefetcher = new Prefetcher(this.tools, logger, options.prepareTimeoutMs);
    this.#logger = () => logger ?? defaultLogger();
    this.#reporter = onReceipt && new Reporter(onReceipt, this.#logger);
    this.#defaults = { additionalInfo, locale };
    this.#ctx = createPromptContext({ input: "", ...this.#defaults });
    // Last, so that a session that is refused leaves its tools free.
    claimTools(this.tools);
  }

  /** Names the conversation in receipts. It survives saving and restoring. */
  get id(): string {
    return this.#id;
  }

  /** Prefetches, then collects. A new context whose `step` is 0 begins a turn. */
  async collect<F extends Family>(
    family: F,
    ctx: PromptContext,
    options: { readonly activeTools?: Iterable<string>; readonly signal?: AbortSignal } = {},
  ): Promise<Collection<F>> {
    options.signal?.throwIfAborted();
    const activeTools = activeSet(options.activeTools);
    this.#ctx = ctx;
    const prefetched = await this.#prefetcher.prefetch(family, ctx, activeTools, options.signal);
    return this.#collector.collect(family, ctx, { activeTools, prefetched });
  }

  /** Runs a model's tool call. Bad arguments, an unknown name and a tool's error are results. */
  async call(name: string, args: unknown, options: CallOptions = {}): Promise<ToolResult> {
    const tool = this.tools.find((candidate) => candidate.name === name && candidate.execute);
    if (!tool)
      return unknownToolResult(
        name,
        this.definitions.map((known) => known.name),
      );
    this.#prefetcher.forgetFailure(name);
    return callTool(tool, args, options, this.#ctx);
  }

  /** The append record and each tool's opt-in state, as JSON. It holds prompt text. */
  save(): ToolSessionSnapshot {
    const saved: SavedToolSession = {
      ...HEADER,
      id: this.#id,
      calls: this.#calls,
      record: this.chat.record,
      tools: { ...this.#unclaimedStates, ...saveStates(this.tools) },
    };
    return JSON.parse(JSON.stringify(saved));
  }

  /** Takes up a saved conversation. State for a tool that is not here is kept for the next save. */
  restore(snapshot: unknown): this {
    const saved = readSnapshot(snapshot);
    this.#unclaimedStates = restoreStates(this.tools, saved.tools);
    for (const tool of Object.keys(this.#unclaimedStates)) {
      this.#logger().warn(`The snapshot has state for "${tool}", which no tool here takes.`, {
        tool,
      });
    }
    this.#id = saved.id;
    this.#calls = saved.calls;
    this.chat.record = saved.record;
    return this;
  }

  /** @internal A context with the session's defaults, and one `now` for the whole turn. */
  context(options: LazyContextOptions): PromptContext {
    return createLazyContext({
      ...options,
      additionalInfo: options.additionalInfo ?? this.#defaults.additionalInfo,
      locale: options.locale ?? this.#defaults.locale,
      now: options.step > 0 ? this.#ctx.now : Date.now(),
    });
  }

  /** @internal Counts a model call. The request is described only if someone is listening. */
  report(
    { family, step }: PromptContext,
    tools: readonly ReceiptRow[],
    describe: () => Pick<CallReceipt, "placement" | "delivery" | "recovery" | "request">,
  ): void {
    const call = ++this.#calls;
    this.#reporter?.report({
      sessionId: this.#id,
      call,
      time: Date.now(),
      family,
      step,
      tools,
      ...describe(),
    });
  }
}

function define(tool: BaseTool): ToolDefinition {
  if (typeof tool.description !== "string") {
    throw new TypeError(`Tool "${tool.name}" has no description. Give it one: the model reads it.`);
  }
  return {
    name: tool.name,
    description: tool.description.toWellFormed(),
    parameters: jsonSchemaOf(tool),
  };
}
