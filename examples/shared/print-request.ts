import type { CallReceipt, ReceiptRow, RequestBlock } from "inject-prompt";
import { asText, paint } from "./terminal.js";

/** An `onReceipt` listener that prints each request, with segments marked by tool and position. */
export function printRequest(receipt: CallReceipt): void {
  console.log(formatRequest(receipt));
}

export function formatRequest({ call, family, delivery, request, tools }: CallReceipt): string {
  return [
    "",
    paint("bold", `── Request ${call} (${family}, ${delivery}) ──`),
    ...request.flatMap(({ role, blocks }) => [paint("bold", role), ...blocks.flatMap(blockLines)]),
    paint("bold", "receipt"),
    ...tools.map(rowLine),
    "",
  ].join("\n");
}

/** Every line of content has a bar before it, so none can pass for a mark of ours. */
function blockLines({ source, tool, position, text }: RequestBlock): string[] {
  const lines = asText(text).split("\n");
  if (source !== "tool") return lines.map((line) => `  ${paint("dim", "│")} ${line}`);
  return [`┏ ${tool} @ ${position}`, ...lines.map((line) => `┃ ${line}`)].map(
    (line) => `  ${paint("cyan", line)}`,
  );
}

function rowLine({ tool, outcome, tokens, error }: ReceiptRow): string {
  const detail = error ?? (tokens > 0 ? `About ${tokens} tokens.` : "");
  return paint("dim", `  ${tool}: ${outcome}. ${detail.replaceAll("\n", " ")}`.trimEnd());
}
