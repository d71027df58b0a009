import { isUtf8 } from "node:buffer";
import { jsonSchemaIssues } from "../../../../core/src/json/json-schema-issues.js";
import {
  looksLikeTrace,
  TRACE_FORMAT,
  TRACE_VERSION,
  type TraceLine,
} from "../../../../core/src/trace/trace-line.js";
import { LINE_SCHEMA } from "./line-schema.js";

/** Why a line cannot be read. */
export interface Fault {
  /** Follows "line 3". */
  readonly fault: string;
  /** True if the line is not one that the recorder wrote, whole or in part. */
  readonly isForeign?: boolean;
}

/** `null` for a blank line. */
export function parseLine(bytes: Buffer): TraceLine | Fault | null {
  // Trimming also takes off a byte order mark, which any line of joined files may have.
  const text = bytes.toString().trim();
  if (text === "") return null;
  let value: { format?: unknown; version?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch {
    return whyNotJson(text);
  }
  if (value?.format !== TRACE_FORMAT) {
    const found = Array.isArray(value) ? "is a JSON array" : `lacks "format": "${TRACE_FORMAT}"`;
    return { fault: `${found}.`, isForeign: true };
  }
  if (typeof value.version === "number" && value.version > TRACE_VERSION) {
    return {
      fault:
        `has format version ${value.version}, and this release reads up to ${TRACE_VERSION}. ` +
        `Upgrade inject-prompt.`,
    };
  }
  if (!isUtf8(bytes)) return { fault: "is not UTF-8. Save the file as UTF-8." };
  const [issue] = jsonSchemaIssues(LINE_SCHEMA, value, "call");
  return issue ? { fault: `is damaged at ${issue}` } : (value as TraceLine);
}

function whyNotJson(text: string): Fault {
  if (text === "{" || text === "[") {
    return {
      fault: `is only "${text}": it is cut short, or the JSON is indented.`,
      isForeign: true,
    };
  }
  if (text.startsWith("{") && looksLikeTrace(text)) {
    return { fault: "is cut short or damaged, as when a process is killed while writing." };
  }
  return { fault: text.includes("\0") ? "is binary data." : "is not JSON.", isForeign: true };
}
