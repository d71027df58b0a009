import type { Prices } from "../cache/cost.js";
import { explainCost, USAGE_HEADINGS, UsageTotals } from "../cache/usage-totals.js";
import type { Summary } from "../summary.js";
import { amount, formatNumber } from "../wording.js";
import { element, section, table, tableRow } from "./dom.js";
import type { Moment } from "./moment.js";
import type { Palette } from "./palette.js";

/** One call's input tokens, by our estimate and by the provider's count. */
export function usageView({ call, usage }: Moment, prices: Prices): HTMLElement {
  const totals = new UsageTotals(prices);
  totals.addCall(call);
  if (usage) totals.addUsage(call.index, usage);
  return section("Usage", "Tokens in this call", [
    usageTable(totals),
    !usage && element("p", "small muted", "The trace has no count from the provider."),
  ]);
}

/** What the calls on the timeline cost, in all and by tool. */
export function totalsView(summary: Summary, prices: Prices, palette: Palette): HTMLElement {
  const { calls, tools, usage } = summary;
  const rows = [...tools]
    .filter(([, { tokens, cost }]) => tokens > 0 || cost > 0)
    .sort(([, a], [, b]) => b.cost - a.cost)
    .map(([tool, { tokens, cost }]) =>
      tableRow(palette.label(tool), [formatNumber(tokens), formatNumber(cost)]),
    );
  return section("Totals", `Cost of ${amount(calls, "call")}`, [
    usageTable(usage, true),
    usage.estimated.calls > 0 && rows.length > 0 && table(["Tool", "Tokens", "Cost"], rows),
    element("p", "", usage.describeSaving()),
    element("p", "small muted", explainCost(prices)),
  ]);
}

function usageTable(totals: UsageTotals, countsCalls = false): HTMLElement {
  const from = countsCalls ? 0 : 1;
  const rows = totals.rows().map(([label, ...cells]) => tableRow(label, cells.slice(from)));
  if (rows.length === 0) return element("p", "muted", "An estimate needs the whole request.");
  return table(["Counted by", ...["Calls", ...USAGE_HEADINGS].slice(from)], rows);
}
