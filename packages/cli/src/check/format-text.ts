import { readText } from "../../../checker/src/files/read-text.js";
import type { Diagnostic } from "../../../checker/src/report.js";
import type { Host } from "../command.js";
import { relativePath } from "../scan/paths.js";
import type { Scan } from "../scan/scan.js";
import { type Paint, painterFor } from "../terminal/paint.js";
import { safeLine } from "../terminal/safe-text.js";
import { codeFrame } from "./code-frame.js";
import { summary } from "./summary.js";

const COLOURS = { error: "red", warning: "yellow" } as const;

export function formatText(scan: Scan, host: Host): string {
  const paint = painterFor(host);
  const linesOf = lineReader();
  const findings = scan.diagnostics.map((diagnostic) => {
    const { file, severity } = diagnostic;
    const frame = codeFrame(linesOf(file), diagnostic, paint, COLOURS[severity]);
    return [heading(diagnostic, host.cwd, paint), ...frame, ""].join("\n");
  });
  return [...findings, paint("bold", summary(scan)), ""].join("\n");
}

function heading(diagnostic: Diagnostic, cwd: string, paint: Paint): string {
  const { file, line, column, severity, code, message } = diagnostic;
  // A CI runner takes a line that starts with "::" for a command.
  const path = relativePath(cwd, file).replace(/^(?=\s*::)/, "./");
  const place = paint("cyan", `${safeLine(path)}:${line}:${column}`);
  return `${place} ${paint(COLOURS[severity], `${severity} ${code}`)}: ${safeLine(message)}`;
}

/** Findings come file by file, so remembering one file is enough to read each once. */
function lineReader(): (file: string) => readonly string[] {
  let last: { file: string; lines: string[] } | undefined;
  return (file) => {
    if (last?.file !== file) last = { file, lines: readLines(file) };
    return last.lines;
  };
}

/** A file that is binary, huge or unreadable has no lines, and so gets no frame. */
function readLines(file: string): string[] {
  const text = readText(file);
  return typeof text === "string" ? text.split(/\r\n|[\n\r\u2028\u2029]/) : [];
}
