import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Diagnostic, DiagnosticCode } from "../../../checker/src/report.js";
import type { Host } from "../command.js";
import { relativePath } from "../scan/paths.js";
import type { Scan } from "../scan/scan.js";
import { jsonText } from "../terminal/json-text.js";
import { packageVersion } from "../version.js";
import { checkoutRoot } from "./checkout-root.js";

const TITLES: Record<DiagnosticCode, string> = {
  "missing-hook": "A declared tool has no formatPrompt",
  "missing-declaration": "A tool with formatPrompt does not declare where its text goes",
  "no-position": "Both positions are null",
  "invalid-chat-position": "The chat position is closed to tools, unknown or missing",
  "invalid-desk-position": "The desk position is closed to tools, unknown or missing",
  "async-hook": "formatPrompt is async or a generator",
  "field-hook": "formatPrompt is a class field, not a method",
  "final-override": "A tool overrides toPrompt or invoke",
  "duplicate-declaration": "A class is declared twice",
  "not-a-tool": "A declared class does not extend BaseTool",
  "hook-io": "formatPrompt uses files, the network, a process or a database",
  "hook-impure": "formatPrompt uses the clock or randomness, or changes the tool",
  unresolved: "The checker cannot tell whether this is right",
};

const ROOT_ID = "%SRCROOT%";

/** A SARIF 2.1.0 log, for code scanning services. */
export function formatSarif(scan: Scan, host: Host): string {
  const root = checkoutRoot(host);
  const rules = Object.entries(TITLES).map(([id, text]) => ({
    id,
    shortDescription: { text },
    help: { text: `${text}. See docs/checks.md in the inject-prompt package.` },
  }));
  return jsonText({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "inject-prompt", version: packageVersion(), rules } },
        originalUriBaseIds: { [ROOT_ID]: { uri: pathToFileURL(join(root, "/")).href } },
        columnKind: "utf16CodeUnits",
        results: scan.diagnostics.map((diagnostic) => result(diagnostic, root)),
      },
    ],
  });
}

function result(diagnostic: Diagnostic, root: string): object {
  const { file, line, column, endLine, endColumn, code, severity, className } = diagnostic;
  const uri = relativePath(root, file).split("/").map(encodeURIComponent).join("/");
  return {
    ruleId: code,
    ruleIndex: Object.keys(TITLES).indexOf(code),
    level: severity,
    message: { text: literalMessage(diagnostic.message) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri, uriBaseId: ROOT_ID },
          region: { startLine: line, startColumn: column, endLine, endColumn },
        },
        logicalLocations: className === null ? [] : [{ name: className, kind: "type" }],
      },
    ],
  };
}

/** In a SARIF message `{0}` is a placeholder, and `[text](target)` a link. */
function literalMessage(text: string): string {
  const unlinked = text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text;
  return unlinked.replace(/[{}]/g, "$&$&");
}
