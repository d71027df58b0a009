import { safeLine } from "./safe-text.js";
import { textWidth } from "./text-width.js";

export interface Column {
  readonly heading: string;
  readonly isNumber?: boolean;
}

/** A line of headings, then one for each row, aligned and safe to display. */
export function table(columns: readonly Column[], body: readonly string[][]): string[] {
  const rows = [columns.map(({ heading }) => heading), ...body].map((row) => row.map(safeLine));
  const widths = columns.map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, textWidth(row[column] ?? "")), 0),
  );
  const pad = (cell: string, column: number): string => {
    const space = " ".repeat((widths[column] ?? 0) - textWidth(cell));
    return columns[column]?.isNumber ? space + cell : cell + space;
  };
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}
