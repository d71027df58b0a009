import type { Paint } from "../../terminal/paint.js";
import { safeLine } from "../../terminal/safe-text.js";
import { table } from "../../terminal/table.js";
import { callNumber, formatNumber } from "../wording.js";
import type { Search } from "./search.js";

const COLUMNS = [
  { heading: "Call", isNumber: true },
  { heading: "Session" },
  { heading: "From" },
  { heading: "Calls", isNumber: true },
  { heading: "Text" },
];

/** A line for each place that holds the text, under the first call that sent it. */
export function formatMatches(name: string, search: Search, paint: Paint): string {
  const title = paint("bold", `${safeLine(name)}: ${search.describe()}`);
  if (search.matches.length === 0) return `${title}\n`;
  const rows = search.matches.map(({ first, sessionId, author, calls, excerpt }) => [
    callNumber(first),
    sessionId,
    [author.tool, author.label].filter(Boolean).join(" "),
    formatNumber(calls),
    excerpt.join(""),
  ]);
  const [headings = "", ...lines] = table(COLUMNS, rows);
  return `${[title, "", paint("bold", headings), ...lines].join("\n")}\n`;
}
