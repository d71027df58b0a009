import type { Scan } from "../scan/scan.js";
import { count } from "../terminal/count.js";

export function tally({ diagnostics }: Scan): { errors: number; warnings: number } {
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  return { errors, warnings: diagnostics.length - errors };
}

/** It names the number of tools, so that a run which found none does not look like a pass. */
export function summary(scan: Scan): string {
  const { errors, warnings } = tally(scan);
  const verdict =
    errors + warnings === 0
      ? "no problems"
      : `${count(errors, "error")}, ${count(warnings, "warning")}`;
  return `Checked ${count(scan.tools.length, "tool")} in ${count(scan.fileCount, "file")}: ${verdict}.`;
}
