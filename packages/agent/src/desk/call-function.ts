import { describeValue } from "../../../core/src/host.js";
import { untilAborted } from "../../../core/src/internal.js";
import { abortableStream } from "../abortable-stream.js";
import type { Reply, TextEvent } from "../llm.js";
import { NO_USAGE } from "../usage.js";

/** From prompt text to reply text, whole or in pieces. An image arrives as a bracketed label. */
export type DeskFunction = (
  prompt: string,
  options: { readonly signal: AbortSignal },
) => string | Promise<string> | AsyncIterable<string>;

export async function* callFunction(
  model: DeskFunction,
  prompt: string,
  signal: AbortSignal,
): AsyncGenerator<TextEvent, Reply> {
  const reply = await untilAborted<unknown>(model(prompt, { signal }), signal);
  const isStream = typeof reply === "object" && reply !== null && Symbol.asyncIterator in reply;
  let text = "";
  for await (const piece of isStream
    ? abortableStream(reply as AsyncIterable<unknown>, signal)
    : [reply]) {
    if (typeof piece !== "string") {
      throw new TypeError(
        `The desk function gave ${describeValue(piece)}. It must give the reply's text.`,
      );
    }
    text += piece;
    yield { type: "text", text: piece };
  }
  return { messages: [], text, calls: [], finishReason: "stop", usage: NO_USAGE };
}
