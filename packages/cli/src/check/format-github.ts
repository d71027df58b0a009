import type { Diagnostic } from "../../../checker/src/report.js";
import type { Host } from "../command.js";
import { relativePath } from "../scan/paths.js";
import type { Scan } from "../scan/scan.js";
import { safeLine } from "../terminal/safe-text.js";
import { checkoutRoot } from "./checkout-root.js";
import { summary } from "./summary.js";

/** Workflow commands, which GitHub Actions shows as annotations on a pull request. */
export function formatGithub(scan: Scan, host: Host): string {
  const root = checkoutRoot(host);
  const commands = scan.diagnostics.map((diagnostic) => annotation(diagnostic, root));
  return [...commands, summary(scan), ""].join("\n");
}

function annotation(diagnostic: Diagnostic, root: string): string {
  const { line, column, endLine, endColumn, code, severity, message } = diagnostic;
  const file = relativePath(root, diagnostic.file);
  // GitHub takes columns only for an annotation on one line.
  const columns = line === endLine ? { col: column, endColumn } : {};
  const properties = Object.entries({ file, line, endLine, ...columns, title: code })
    .map(([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`)
    .join(",");
  // The job's log shows only this part, so it repeats the place.
  const data = safeLine(`${file}:${line}:${column} ${code}: ${message}`).replaceAll("%", "%25");
  return `::${severity} ${safeLine(properties)}::${data}`;
}
