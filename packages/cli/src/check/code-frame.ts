import type { SourceRange } from "../../../checker/src/report.js";
import type { Paint, Style } from "../terminal/paint.js";
import { safeLine } from "../terminal/safe-text.js";
import { textWidth } from "../terminal/text-width.js";

/** A longer line, as in minified code, is shown only around the finding. */
const MAX_CHARACTERS = 120;
const LEAD_IN = 40;

/** The first line of a range, underlined, between its neighbours. */
export function codeFrame(
  lines: readonly string[],
  range: SourceRange,
  paint: Paint,
  colour: Style,
): string[] {
  const source = lines[range.line - 1];
  if (source === undefined) return [];
  const start = range.column - 1;
  const end = range.endLine === range.line ? range.endColumn - 1 : source.length;
  const from = end > MAX_CHARACTERS ? Math.max(0, start - LEAD_IN) : 0;
  const to = from + MAX_CHARACTERS;
  const ellipsis = from > 0 ? "…" : "";

  const gutter = (label: number | string): string =>
    paint("dim", `  ${String(label).padStart(String(range.line + 1).length)} |`);
  const row = (line: number, text: string): string =>
    `${gutter(line)} ${ellipsis}${shown(text.slice(from, to))}${text.length > to ? "…" : ""}`;
  const neighbour = (line: number): string[] => {
    const text = lines[line - 1];
    return text?.slice(from).trim() ? [row(line, text)] : [];
  };

  const indent = " ".repeat(textWidth(ellipsis + shown(source.slice(from, start))));
  const marks = "^".repeat(textWidth(shown(source.slice(start, Math.min(end, to)))) || 1);
  return [
    ...neighbour(range.line - 1),
    row(range.line, source),
    `${gutter("")} ${indent}${paint(colour, marks)}`,
    ...neighbour(range.line + 1),
  ];
}

function shown(text: string): string {
  return safeLine(text.replaceAll("\t", "  "));
}
