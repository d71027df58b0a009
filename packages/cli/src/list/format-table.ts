import type { ToolSummary } from "../../../checker/src/index.js";
import type { Host } from "../command.js";
import { relativePath } from "../scan/paths.js";
import type { Scan } from "../scan/scan.js";
import { count } from "../terminal/count.js";
import { painterFor } from "../terminal/paint.js";
import { table } from "../terminal/table.js";

const COLUMNS = ["Class", "Name", "Chat", "Desk", "Source"].map((heading) => ({ heading }));

/** A row for each tool that injects, or may. The others are only counted. */
export function formatTable({ tools, fileCount }: Scan, host: Host): string {
  const paint = painterFor(host);
  const injecting = tools.filter(({ position }) => position !== null);
  const total =
    `Found ${count(tools.length, "tool")} in ${count(fileCount, "file")}; ` +
    `${tools.length - injecting.length} without a declaration.\n`;
  if (injecting.length === 0) return total;

  const body = injecting.map((tool) => cells(tool, host));
  const [headings = "", ...rows] = table(COLUMNS, body);
  return [paint("bold", headings), ...rows, "", total].join("\n");
}

function cells(tool: ToolSummary, { cwd }: Host): string[] {
  const { className, abstract, name, position, file, line } = tool;
  return [
    abstract ? `${className} (abstract)` : className,
    name ?? (abstract ? "-" : "?"),
    ...(position === "unknown" ? ["?", "?"] : [position?.chat ?? "-", position?.desk ?? "-"]),
    `${relativePath(cwd, file)}:${line}`,
  ];
}
