import type { Message, MessageInput } from "./message.js";
import { readOnlyCopy } from "./read-only-copy.js";
import { isUnfreezable } from "./unfreezable.js";

const copies = new WeakMap<MessageInput, Message>();

/** Frozen copies of messages. Each is copied once, and again only if its owner has changed it. */
export function readOnlyMessages(
  messages: readonly MessageInput[],
  name: string,
): readonly Message[] {
  const result = messages.map((message, index) => {
    let copy = copies.get(message);
    if (!copy || !isCurrent(copy, message)) {
      copy = readOnlyCopy(message as Message, `${name}[${index}]`);
      copies.set(message, copy);
    }
    return copy;
  });
  return Object.freeze(result);
}

type Fields = Record<string, unknown>;

/** Attachments are not compared byte by byte: that would cost as much as the copy that it saves. */
function isCurrent(copy: unknown, source: unknown): boolean {
  if (typeof source !== "object" || source === null) return Object.is(copy, source);
  if (typeof copy !== "object" || copy === null) return false;
  const keys = Object.keys(source);
  return (
    keys.length === Object.keys(copy).length &&
    keys.every((key) => {
      const value = (source as Fields)[key];
      return isUnfreezable(value) ? key in copy : isCurrent((copy as Fields)[key], value);
    })
  );
}
