import type { MessageFormat, MessagePart } from "../../../core/src/host.js";
import type { Wire, WireCall } from "./wire.js";

type Reader<M> = Pick<Wire<never, never, M>, "format" | "callsIn">;

/** The calls of the latest turn that have no result yet. */
export function openCalls<M>({ format, callsIn }: Reader<M>, messages: readonly M[]): WireCall[] {
  const roles = messages.map((message) => format.role(message));
  const lastReply = roles.lastIndexOf("assistant");
  // Text that the user adds after a reply does not close that reply's calls.
  const start = roles.findLastIndex((role, at) => role === "user" && at < lastReply) + 1;
  let open: WireCall[] = [];
  for (const message of messages.slice(start)) {
    const answered = resultsIn(format, message).map(({ toolCallId }) => toolCallId);
    open = [...open.filter((call) => !answered.includes(call.toolCallId)), ...callsIn(message)];
  }
  return open;
}

function resultsIn<M>(format: MessageFormat<M>, message: M): readonly MessagePart[] {
  return format.role(message) === "tool" ? (format.view(message).content as MessagePart[]) : [];
}

// On the wire a result has only its call's id, but hooks also read the tool's name. So the names
// travel on the message under a symbol, which survives each copy that a format makes.
const NAMES = Symbol("tool names");

type Named<M> = M & { [NAMES]?: ReadonlyMap<unknown, string> };

/** The messages, and a format whose views of their results have a `toolName`. */
export function withToolNames<M extends object>(
  { format, callsIn }: Reader<M>,
  given: readonly M[],
): { format: MessageFormat<M>; messages: M[] } {
  // One map for each reply, since some servers use the same ids in every reply.
  let names = new Map<unknown, string>();
  let wasReply = false;
  const messages = given.map((message) => {
    const role = format.role(message);
    if (role === "assistant" && !wasReply) names = new Map();
    wasReply = role === "assistant";
    for (const { toolCallId, toolName } of callsIn(message)) names.set(toolCallId, toolName);
    return role === "tool" ? { ...message, [NAMES]: names } : message;
  });
  const view = (message: Named<M>): ReturnType<typeof format.view> => {
    const known = message[NAMES];
    if (!known) return format.view(message);
    const content = resultsIn(format, message).map((part) => ({
      ...part,
      toolName: known.get(part.toolCallId) ?? part.toolName,
    }));
    return { role: "tool", content };
  };
  return { format: { ...format, view }, messages };
}

export function withoutToolNames<M extends object>(message: Named<M>): M {
  if (!message[NAMES]) return message;
  const copy = { ...message };
  delete copy[NAMES];
  return copy;
}
