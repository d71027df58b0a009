import type { Call, Sink, Usage } from "../trace.js";
import { amount, formatNumber, formatShare } from "../wording.js";
import { costOf, type Prices } from "./cost.js";

interface Counts {
  calls: number;
  input: number;
  read: number;
  write: number;
  cost: number;
}

export const USAGE_HEADINGS = ["Input", "Cache read", "Cache write", "Cost"];

const SMALLEST_SAVING = 0.005;

const noCounts = (): Counts => ({ calls: 0, input: 0, read: 0, write: 0, cost: 0 });

/** The provider's counts of input tokens, beside our estimates. */
export class UsageTotals implements Sink {
  readonly estimated = noCounts();
  readonly reported = noCounts();
  /** Our estimates for only those calls that the provider counted. */
  readonly #comparable = noCounts();
  /** The calls that were replayed under incremental delivery. `cost` is our estimate of theirs. */
  readonly #replayed = { calls: 0, cost: 0, actual: 0, incremental: 0 };
  /** By index, until the provider's count comes. */
  readonly #tokens: number[] = [];
  readonly #cached: number[] = [];
  readonly #prices: Prices;

  constructor(prices: Prices) {
    this.#prices = prices;
  }

  addCall({ index, estimate, comparison }: Call): void {
    if (!estimate) return;
    this.#tokens[index] = estimate.tokens;
    this.#cached[index] = estimate.cached;
    this.#addEstimate(this.estimated, index);
    const cost = costOf(estimate.tokens, estimate.cached, this.#prices);
    if (comparison) add(this.#replayed, { calls: 1, cost, ...comparison });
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

  /** What incremental delivery would have saved, as a sentence. `null` if no call can tell. */
  describeSaving(): string | null {
    const { calls, cost, actual, incremental } = this.#replayed;
    if (actual === 0) return null;
    const gap = Math.abs(actual - incremental);
    const size = `about ${formatNumber((cost * gap) / actual)} (${formatShare(gap, actual)})`;
    const verdict = incremental < actual ? `saved ${size}` : `cost ${size} more`;
    const isSame = gap < actual * SMALLEST_SAVING;
    return `In ${amount(calls, "call")}, incremental delivery would have ${isSame ? "saved nothing" : verdict}.`;
  }

  #addEstimate(counts: Counts, index: number): void {
    const [input, read] = [this.#tokens[index], this.#cached[index]];
    if (input === undefined || read === undefined) return;
    const cost = costOf(input, read, this.#prices);
    add(counts, { calls: 1, input, read, write: input - read, cost });
  }
}

function add<Field extends string>(
  totals: Record<Field, number>,
  counts: Record<Field, number>,
): void {
  for (const field of Object.keys(counts) as Field[]) totals[field] += counts[field];
}

export const explainCost = ({ read, write }: Prices): string =>
  `Cost is in ordinary input tokens, with a cache read at ${read} and a write at ${write}.`;
