import { safeText } from "./safe-text.js";

/** Indented JSON that is safe to display: the escapes that `safeText` adds are JSON's own. */
export function jsonText(value: unknown): string {
  return `${safeText(JSON.stringify(value, null, 2))}\n`;
}
