import type { AssistantContent } from "ai";
import type { Reply, TextEvent } from "../llm.js";
import { parseReply, visibleLength } from "./tool-call-text.js";

/** Turns a plain-text reply into text and tool calls. No part of a call is streamed as text. */
export async function* readDeskReply(
  raw: AsyncGenerator<TextEvent, Reply>,
  streaming: boolean,
): AsyncGenerator<TextEvent, Reply> {
  let received = "";
  let shown = 0;
  let next = await raw.next();
  for (; !next.done; next = await raw.next()) {
    received += next.value.text;
    const visible = visibleLength(received, shown);
    if (streaming && visible > shown) yield { type: "text", text: received.slice(shown, visible) };
    shown = visible;
  }

  const { text, calls } = parseReply(next.value.text);
  if (streaming && text.length > shown) yield { type: "text", text: text.slice(shown) };
  const content: AssistantContent = [
    ...(text ? [{ type: "text", text } as const] : []),
    ...calls.map(
      ({ toolCallId, toolName, input }) =>
        ({ type: "tool-call", toolCallId, toolName, input }) as const,
    ),
  ];
  return { ...next.value, messages: [{ role: "assistant", content }], text, calls };
}
