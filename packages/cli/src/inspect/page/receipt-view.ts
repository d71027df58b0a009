import type { ReceiptRow } from "../../../../core/src/index.js";
import { isProblem } from "../outcomes.js";
import type { Call } from "../trace.js";
import { formatMs, formatNumber, whyLeftOut } from "../wording.js";
import { element } from "./dom.js";
import type { Palette } from "./palette.js";

const HEADINGS = ["Tool", "Outcome", "Tokens", "Hook", "Prepare"];

const toneOf = (row: ReceiptRow): string => (isProblem(row) ? "bad" : "muted");

/** What became of every declared tool. */
export function receiptView({ tools }: Call, palette: Palette): HTMLElement {
  const headings = HEADINGS.map((heading) => element("th", { scope: "col" }, heading));
  const rows = tools.map((row) =>
    element("tr", row.position ? { title: row.position } : {}, [
      element("th", { scope: "row" }, palette.label(row.tool)),
      element("td", toneOf(row), row.outcome),
      element("td", "", formatNumber(row.tokens)),
      element("td", "", formatMs(row.ms)),
      element("td", "", row.prepareMs === undefined ? "–" : formatMs(row.prepareMs)),
    ]),
  );
  const warnings = tools.map(
    ({ tool, warning }) => warning && element("p", "notice", `${tool}: ${warning}`),
  );
  return element("section", { "aria-label": "Receipt" }, [
    element("h2", "", "Receipt"),
    element("table", "", [
      element("thead", "", element("tr", "", headings)),
      element("tbody", "", rows),
    ]),
    ...warnings,
  ]);
}

/** What the model did not get, and why: problems first. */
export function leftOutView({ tools }: Call, palette: Palette): HTMLElement {
  const items = tools
    .filter(({ outcome }) => outcome !== "injected")
    .sort((a, b) => Number(isProblem(b)) - Number(isProblem(a)))
    .map((row) =>
      element("li", "", [
        palette.label(row.tool),
        " ",
        element("span", `badge ${toneOf(row)}`, row.outcome),
        ` ${whyLeftOut(row)}`,
      ]),
    );
  return element("section", { "aria-label": "Left out" }, [
    element("h2", "", "Left out, and why"),
    items.length > 0 ? element("ul", "", items) : element("p", "muted", "Nothing."),
  ]);
}
