import {
  type BaseTool,
  type Collection,
  type Family,
  type Logger,
  PromptCollector,
  type PromptContext,
} from "../../core/src/index.js";
import { describeError, Prefetcher } from "../../core/src/internal.js";

export interface Findings {
  readonly text: string | null;
  readonly problems: readonly string[];
}

const RUNS = 3;

/** Failures are reported as problems, so they are not logged as well. */
const SILENT: Logger = { error() {}, warn() {} };

/** Runs one tool's `prepare` and `formatPrompt` for one family, as a session would, and judges them. */
export class HookProbe {
  readonly #collector: PromptCollector;
  readonly #prefetcher: Prefetcher;

  constructor(
    private readonly tool: BaseTool,
    readonly family: Family,
    private readonly maxMs: number,
    prepareTimeoutMs: number | undefined,
  ) {
    this.#collector = new PromptCollector([tool], { logger: SILENT });
    this.#prefetcher = new Prefetcher([tool], { logger: SILENT, prepareTimeoutMs });
  }

  async run(ctx: PromptContext): Promise<Findings> {
    const prefetched = await this.#prefetcher.prefetch(this.family, ctx, { results: new Map() });
    const prepared = prefetched.get(this.tool.name);
    if (prepared && prepared.outcome !== "ready") {
      const lead = prepared.outcome === "failed" ? "prepare failed: " : "";
      return { text: null, problems: [lead + prepared.error] };
    }
    try {
      const runs = Array.from({ length: RUNS }, () => {
        letClockTick();
        return this.#collector.collect(this.family, ctx, { prefetched });
      });
      return { text: runs[0]?.segments[0]?.text ?? null, problems: this.#judge(runs) };
    } catch (error) {
      return { text: null, problems: [describeError(error).message] };
    }
  }

  #judge(runs: readonly Collection[]): string[] {
    const rows = runs.flatMap(({ receipt }) => receipt);
    const problems = rows
      .filter(({ outcome }) => outcome === "failed")
      .map(({ error }) => `formatPrompt failed: ${error}`);
    if (new Set(runs.map(({ segments }) => JSON.stringify(segments))).size > 1) {
      problems.push(
        "formatPrompt is not idempotent: the same context gave different segments. " +
          "Change state in execute or prepare, and read the time from ctx.now.",
      );
    }
    // The fastest run, so that a busy machine or a cold start fails no test.
    if (rows.length > 0 && rows.every(({ ms }) => ms > this.maxMs)) {
      problems.push(
        `formatPrompt took more than ${this.maxMs} ms (maxMs). Move the work to prepare or execute.`,
      );
    }
    return problems;
  }
}

/** Shows up a hook that reads the clock. It blocks, since a runner's fake timers would never fire. */
function letClockTick(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
}
