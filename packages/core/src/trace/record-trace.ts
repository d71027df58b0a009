import { hash, randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { CallReceipt } from "../receipts/call-receipt.js";
import { describeValue } from "../text/describe-value.js";
import { RecentLines } from "./recent-lines.js";
import { shareItems } from "./share-items.js";
import { TraceFile } from "./trace-file.js";
import { type Item, TRACE_FORMAT, TRACE_VERSION, type TraceLine } from "./trace-line.js";

/**
 * An `onReceipt` listener that appends each model call to a JSON Lines file, for
 * `inject-prompt inspect`. One listener can serve any number of sessions, and needs no closing.
 *
 * The file holds prompt text, so it is created for its owner alone.
 */
export function recordTrace(file: string | URL): (receipt: CallReceipt) => void {
  const traceFile = new TraceFile(absolutePath(file));
  let recent = new RecentLines();

  return ({ request, ...call }) => {
    const items = request.flatMap(({ role, blocks }): Item[] => [role, ...blocks]);
    const digests = items.map(digestOf);
    const id = randomBytes(9).toString("base64url");
    traceFile.append((isIntact) => {
      if (!isIntact) recent = new RecentLines();
      const base = recent.get(call.sessionId);
      return JSON.stringify({
        format: TRACE_FORMAT,
        version: TRACE_VERSION,
        id,
        base: base?.id ?? null,
        ...call,
        request: shareItems(items, digests, base?.digests ?? []),
      } satisfies TraceLine);
    });
    // Only now, since no line may copy from one that failed to be written.
    recent.set(call.sessionId, { id, digests });
  };
}

function digestOf(item: Item): string {
  return typeof item === "string" ? item : hash("sha256", JSON.stringify(item), "base64url");
}

function absolutePath(file: string | URL): string {
  if (typeof file === "string" && file !== "") return resolve(file);
  if ((file as URL | undefined)?.protocol === "file:") return fileURLToPath(file);
  throw new TypeError(
    `recordTrace needs a file's path, not ${describeValue(file)}. ` +
      `Write onReceipt: recordTrace("trace.jsonl").`,
  );
}
