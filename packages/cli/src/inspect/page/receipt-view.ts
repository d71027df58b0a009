import type { ReceiptRow } from "../../../../core/src/index.js";
import { isProblem } from "../outcomes.js";
import type { Call } from "../trace.js";
import { formatMs, formatNumber, whyLeftOut } from "../wording.js";
import { element, section, table, tableRow } from "./dom.js";
import type { Drawing } from "./drawing.js";
import { longText } from "./long-text.js";

const HEADINGS = ["Tool", "Outcome", "Tokens", "Cost", "Hook", "Prepare"];
const PREVIEW_CHARS = 300;

const toneOf = (row: ReceiptRow): string => (isProblem(row) ? "bad" : "muted");

const message = (key: string, text: string, drawing: Drawing): HTMLElement =>
  longText({ key, text, tag: "span", previewChars: PREVIEW_CHARS }, drawing);

/** What became of every declared tool. */
export function receiptView({ tools, estimate }: Call, drawing: Drawing): HTMLElement {
  const rows = tools.map((row, place) => {
    const node = tableRow(drawing.palette.label(row.tool), [
      element("span", toneOf(row), row.outcome),
      formatNumber(row.tokens),
      estimate ? formatNumber(estimate.costs[place] ?? 0) : "–",
      formatMs(row.ms),
      row.prepareMs === undefined ? "–" : formatMs(row.prepareMs),
    ]);
    node.title = row.position ?? "";
    return node;
  });
  const warnings = tools.map(
    ({ tool, warning }) =>
      warning &&
      element("div", "notice", message(`warning ${tool}`, `${tool}: ${warning}`, drawing)),
  );
  return section("Receipt", "Receipt", [table(HEADINGS, rows), ...warnings]);
}

/** What the model did not get, and why: problems first. */
export function leftOutView({ tools }: Call, drawing: Drawing): HTMLElement {
  const items = tools
    .filter(({ outcome }) => outcome !== "injected")
    .sort((a, b) => Number(isProblem(b)) - Number(isProblem(a)))
    .map((row) =>
      element("li", "", [
        drawing.palette.label(row.tool),
        " ",
        element("span", `badge ${toneOf(row)}`, row.outcome),
        " ",
        message(`error ${row.tool}`, whyLeftOut(row), drawing),
      ]),
    );
  return section("Left out", "Left out, and why", [
    items.length > 0 ? element("ul", "", items) : element("p", "muted", "Nothing."),
  ]);
}
