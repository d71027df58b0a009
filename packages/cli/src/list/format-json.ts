import type { Host } from "../command.js";
import { relativePath } from "../scan/paths.js";
import type { Scan } from "../scan/scan.js";
import { jsonText } from "../terminal/json-text.js";

export function formatJson(scan: Scan, host: Host): string {
  return jsonText({
    files: scan.fileCount,
    tools: scan.tools.map(({ file, line, column, className, name, abstract, position }) => ({
      file: relativePath(host.cwd, file),
      line,
      column,
      className,
      name,
      abstract,
      position,
    })),
  });
}
