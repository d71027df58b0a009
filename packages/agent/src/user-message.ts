import type { ModelMessage, UserModelMessage } from "ai";
import { partsOf, toInputMessage } from "../../core/src/internal.js";
import { isBlankText, toStored } from "./history.js";

/** A run's input as the history keeps it. One that providers would refuse is refused here. */
export function userMessage(input: string | UserModelMessage): ModelMessage {
  const message = toInputMessage(input);
  if (message.role !== "user")
    throw new TypeError(`The input's role must be "user", not "${message.role}".`);
  const parts = partsOf(message).filter((part) => !isBlankText(part));
  if (parts.length === 0) {
    throw new RangeError(
      "The input is empty, which providers refuse. Give some text or an attachment.",
    );
  }
  const content = typeof message.content === "string" ? message.content : parts;
  return toStored({ ...message, content } as ModelMessage, "input");
}
