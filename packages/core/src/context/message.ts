export type Role = "system" | "user" | "assistant" | "tool";

/** One part of a message. Types other than `"text"` are the host's own, with the host's fields. */
export interface MessagePart {
  readonly type: string;
  readonly text?: string;
  readonly [field: string]: unknown;
}

/** A message as a tool reads it. */
export interface Message {
  readonly role: Role;
  readonly content: string | readonly MessagePart[];
}

/** A message as a caller gives it. The AI SDK's `ModelMessage` is one. */
export interface MessageInput {
  readonly role: Role;
  // An interface fits only the second member, and a literal with more fields only the first.
  readonly content: string | readonly (MessagePart | { readonly type: string })[];
}

export function partsOf({ content }: MessageInput): readonly MessagePart[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function textOf(message: MessageInput): string {
  return partsOf(message)
    .filter((part) => part.type === "text")
    .map((part) => part.text)
    .join("\n");
}

/** How many model replies there are. Some hosts store one reply as several messages in a row. */
export function countReplies(roles: readonly Role[]): number {
  return roles.filter((role, index) => role === "assistant" && roles[index - 1] !== role).length;
}
