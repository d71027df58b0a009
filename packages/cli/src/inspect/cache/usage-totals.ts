import type { Call, Sink, Usage } from "../trace.js";
import { formatNumber } from "../wording.js";
import { costOf, type Prices } from "./cost.js";

interface Counts {
  calls: number;
  input: number;
  read: number;
  write: number;
  cost: number;
}

export const USAGE_HEADINGS = ["Input", "Cache read", "Cache write", "Cost"];

const noCounts = (): Counts => ({ calls: 0, input: 0, read: 0, write: 0, cost: 0 });

/** The provider's counts of input tokens, beside our estimates. */
export class UsageTotals implements Sink {
  readonly estimated = noCounts();
  readonly reported = noCounts();
  /** Our estimates for only those calls that the provider counted. */
  readonly #comparable = noCounts();
  /** By index, until the provider's count comes. */
  readonly #tokens: number[] = [];
  readonly #cached: number[] = [];
  readonly #prices: Prices;

  constructor(prices: Prices) {
    this.#prices = prices;
  }

  addCall({ index, estimate }: Call): void {
    if (!estimate) return;
    this.#tokens[index] = estimate.tokens;
    this.#cached[index] = estimate.cached;
    this.#addEstimate(this.estimated, index);
  }

  addUsage(index: number, usage: Usage): void {
    if (typeof usage.inputTokens !== "number") return;
    const input = usage.inputTokens;
    const [read, write] = [usage.cacheReadTokens ?? 0, usage.cacheWriteTokens ?? 0];
    const cost = costOf(read + write, read, this.#prices) + Math.max(0, input - read - write);
    add(this.reported, { calls: 1, input, read, write, cost });
    this.#addEstimate(this.#comparable, index);
  }

  /** Each has a label, a number of calls, and a cell for each of `USAGE_HEADINGS`. */
  rows(): [label: string, calls: string, ...cells: string[]][] {
    const isPart = this.#comparable.calls < this.estimated.calls;
    const rows: [string, Counts][] = [
      ["our estimate", this.estimated],
      ["the provider", this.reported],
      ["our estimate of those", isPart ? this.#comparable : noCounts()],
    ];
    return rows
      .filter(([, { calls }]) => calls > 0)
      .map(([label, { calls, input, read, write, cost }]) => [
        label,
        formatNumber(calls),
        ...[input, read, write, cost].map(formatNumber),
      ]);
  }

  #addEstimate(counts: Counts, index: number): void {
    const [input, read] = [this.#tokens[index], this.#cached[index]];
    if (input === undefined || read === undefined) return;
    const cost = costOf(input, read, this.#prices);
    add(counts, { calls: 1, input, read, write: input - read, cost });
  }
}

function add(totals: Counts, counts: Counts): void {
  for (const field of Object.keys(counts) as (keyof Counts)[]) totals[field] += counts[field];
}

export const explainCost = ({ read, write }: Prices): string =>
  `Cost is in ordinary input tokens, with a cache read at ${read} and a write at ${write}.`;
