import type { ReceiptRow } from "../../../core/src/index.js";
import { isProblem, wasSent } from "./outcomes.js";
import type { Call } from "./trace.js";
import { causeOfDifference, whyLeftOut, whyRecovered } from "./wording.js";

export interface ToolTotals {
  readonly tool: string;
  readonly positions: readonly string[];
  /** How many calls had each outcome. */
  readonly outcomes: ReadonlyMap<string, number>;
  /** Tokens sent: over all calls, and the most in one. */
  readonly tokens: number;
  readonly maxTokens: number;
  readonly maxMs: number;
  readonly maxPrepareMs: number | null;
}

/** Something that happened in one call or more. */
export interface Finding {
  readonly subject: string;
  readonly calls: number;
  /** The first such call, and the reason that it gives. */
  readonly first: Call;
  readonly reason: string;
}

export interface Findings {
  readonly problems: readonly Finding[];
  readonly differences: readonly Finding[];
  readonly recoveries: readonly Finding[];
  readonly warnings: readonly Finding[];
}

/** Like `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T>(values: readonly T[], keyOf: (value: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

export const highest = (values: readonly number[]): number =>
  values.reduce((most, value) => Math.max(most, value), 0);

/** In order of first appearance. */
export function totalsByTool(calls: readonly Call[]): ToolTotals[] {
  const rows = calls.flatMap(({ tools }) => tools);
  return [...groupBy(rows, ({ tool }) => tool)].map(([tool, own]) => totalsOf(tool, own));
}

function totalsOf(tool: string, rows: readonly ReceiptRow[]): ToolTotals {
  const tokens = rows.filter(wasSent).map((row) => row.tokens);
  const prepareTimes = rows.flatMap(({ prepareMs }) => prepareMs ?? []);
  const byOutcome = groupBy(rows, ({ outcome }) => outcome);
  return {
    tool,
    positions: [...new Set(rows.flatMap(({ position }) => position ?? []))],
    outcomes: new Map([...byOutcome].map(([outcome, { length }]) => [outcome, length])),
    tokens: tokens.reduce((sum, value) => sum + value, 0),
    maxTokens: highest(tokens),
    maxMs: highest(rows.map(({ ms }) => ms)),
    maxPrepareMs: prepareTimes.length > 0 ? highest(prepareTimes) : null,
  };
}

type Event = readonly [subject: string, reason: string];

export function findingsOf(calls: readonly Call[]): Findings {
  const gather = (eventsOf: (call: Call) => Event[]): Finding[] => {
    const findings = new Map<string, Finding>();
    for (const call of calls) {
      for (const [subject, reason] of eventsOf(call)) {
        const known = findings.get(subject) ?? { subject, reason, first: call, calls: 0 };
        findings.set(subject, { ...known, calls: known.calls + 1 });
      }
    }
    return [...findings.values()].sort((a, b) => b.calls - a.calls);
  };
  return {
    problems: gather(({ tools }) =>
      tools.filter(isProblem).map((row) => [`${row.tool} ${row.outcome}`, whyLeftOut(row)]),
    ),
    differences: gather(({ firstDifference }) =>
      firstDifference ? [[causeOfDifference(firstDifference.tool), ""]] : [],
    ),
    recoveries: gather(({ recovery }) => (recovery ? [[recovery, whyRecovered(recovery)]] : [])),
    warnings: gather(({ tools }) =>
      tools.flatMap(({ tool, warning }): Event[] => (warning ? [[tool, warning]] : [])),
    ),
  };
}
