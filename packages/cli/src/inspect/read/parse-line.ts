import { isUtf8 } from "node:buffer";
import {
  LINE_START,
  looksLikeTrace,
  TRACE_FORMAT,
  TRACE_VERSION,
  type UsageLine,
  type TraceLine,
} from "../../../../core/src/internal.js";
import { callShape, usageShape } from "./line-shapes.js";

/** Why a line cannot be read. */
export interface Fault {
  /** Follows "line 3". */
  readonly fault: string;
  /** True if the line is not one that the recorder wrote, whole or in part. */
  readonly isForeign?: boolean;
}

type Header = { readonly format?: unknown; readonly version?: unknown } | null;

/** Version 2 adds only the line for usage. */
export const isUsage = (line: Header): line is UsageLine => line?.version === 2;

/** Nothing for a blank line. Several where files were joined, and one had no final line break. */
export function parseLine(bytes: Buffer): (TraceLine | Fault)[] {
  // Trimming also takes off a byte order mark, which any line of joined files may have.
  const text = bytes.toString().trim();
  if (text === "") return [];
  let value: Header;
  try {
    value = JSON.parse(text);
  } catch {
    const isJoined = text.startsWith("{") && text.includes(LINE_START, 1);
    return isJoined ? splitJoined(bytes).flatMap(parseLine) : [whyNotJson(text)];
  }
  return [checkLine(value, bytes)];
}

function splitJoined(bytes: Buffer): Buffer[] {
  const pieces = bytes.toString("latin1").split(LINE_START);
  return pieces.map((piece, index) => Buffer.from(index ? LINE_START + piece : piece, "latin1"));
}

function checkLine(value: Header, bytes: Buffer): TraceLine | Fault {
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
  const [name, fault] = isUsage(value) ? ["line", usageShape(value)] : ["call", callShape(value)];
  return fault ? { fault: `is damaged at ${name}${fault}` } : (value as TraceLine);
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
  const isBinary = text.includes("\0");
  return {
    fault: isBinary ? "is binary data, perhaps compressed." : "is not JSON.",
    isForeign: true,
  };
}
