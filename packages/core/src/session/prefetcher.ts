import { performance } from "node:perf_hooks";
import { checkAboveZero } from "../check-number.js";
import type { Prefetched } from "../collector/collection.js";
import { type PromptContext, withFamily } from "../context/prompt-context.js";
import { getPromptPosition } from "../declaration/metadata.js";
import type { Family } from "../declaration/positions.js";
import { HookMonitor } from "../logging/hook-monitor.js";
import type { Logger } from "../logging/logger.js";
import { describeError } from "../text/describe-error.js";
import type { BaseTool } from "../tool/base-tool.js";
import { untilAborted } from "./until-aborted.js";
import { withDeadline } from "./with-deadline.js";

export const DEFAULT_PREPARE_TIMEOUT_MS = 5_000;

interface Preparer {
  readonly tool: BaseTool;
  readonly monitor: HookMonitor;
}

/** Runs tools' `prepare`, and keeps the results for the rest of the turn. */
export class Prefetcher {
  readonly #preparers: readonly Preparer[];
  readonly #timeoutMs: number;
  #ctx: PromptContext | undefined;
  #results = new Map<string, Prefetched>();

  constructor(
    tools: readonly BaseTool[],
    logger: Logger | undefined,
    timeoutMs = DEFAULT_PREPARE_TIMEOUT_MS,
  ) {
    checkAboveZero("prepareTimeoutMs", timeoutMs);
    this.#timeoutMs = timeoutMs;
    this.#preparers = tools
      .filter((tool) => tool.prepare && getPromptPosition(tool))
      .map((tool) => ({ tool, monitor: new HookMonitor(tool.name, logger) }));
  }

  /** Every result for this call. Only those that it waited for have a time. */
  async prefetch(
    family: Family,
    ctx: PromptContext,
    active: ReadonlySet<string> | undefined,
    signal: AbortSignal | undefined,
  ): Promise<ReadonlyMap<string, Prefetched>> {
    const isRetry = ctx === this.#ctx;
    const isNewTurn = ctx.step === 0 || ctx.inputText !== this.#ctx?.inputText;
    if (!isRetry && isNewTurn) this.#results = new Map();
    this.#ctx = ctx;

    const results = this.#results;
    const due = this.#preparers.filter(({ tool }) => {
      if (active?.has(tool.name) === false || !getPromptPosition(tool)?.[family]) return false;
      return !results.has(tool.name) || (tool.prepareEvery === "call" && !isRetry);
    });
    if (due.length === 0) return results;

    const timed = await Promise.all(
      due.map(async (preparer) => {
        const start = performance.now();
        const result = await this.#prepare(preparer, withFamily(ctx, family), signal);
        results.set(preparer.tool.name, result);
        return [preparer.tool.name, { ...result, ms: performance.now() - start }] as const;
      }),
    );
    return new Map([...results, ...timed]);
  }

  /** A failure stands for the turn, so that it stalls one call only, unless the tool is called. */
  forgetFailure(tool: string): void {
    if (this.#results.get(tool)?.outcome !== "ready") this.#results.delete(tool);
  }

  #prepare(
    { tool, monitor }: Preparer,
    ctx: PromptContext,
    run: AbortSignal | undefined,
  ): Promise<Prefetched> {
    return withDeadline({ ms: this.#timeoutMs, reason: timeout, parent: run }, async (signal) => {
      try {
        const value = await untilAborted(tool.prepare?.(ctx, signal), signal);
        monitor.succeeded(0);
        return { outcome: "ready", value };
      } catch (error) {
        run?.throwIfAborted();
        monitor.failed("prepare", error);
        const outcome = signal.aborted ? "timed-out" : "failed";
        return { outcome, error: describeError(error).message };
      }
    });
  }
}

const timeout = (ms: number): DOMException =>
  new DOMException(`prepare did not finish within ${ms} ms (prepareTimeoutMs).`, "TimeoutError");
