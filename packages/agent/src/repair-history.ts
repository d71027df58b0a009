import type { ModelMessage, ToolCallPart, ToolModelMessage } from "ai";
import { assistantNote, resultPart, STOP_NOTE, toStored } from "./history.js";

const MISSING = {
  text: "Error: the result of this call is no longer in the history.",
  isError: true,
};

export interface Repaired {
  readonly history: readonly ModelMessage[];
  readonly warnings: readonly string[];
}

/** Mends a history that was cut inside a tool exchange, which every provider would refuse. */
export function repairHistory(given: readonly ModelMessage[]): Repaired {
  const history: ModelMessage[] = [];
  const unanswered = new Map<string, ToolCallPart>();
  let [dropped, added] = [0, 0];

  const answerAll = (): boolean => {
    const content = [...unanswered.values()].map((call) => resultPart(call, MISSING));
    if (content.length > 0) history.push({ role: "tool", content });
    added += content.length;
    unanswered.clear();
    return content.length > 0;
  };
  const keep = (part: ToolModelMessage["content"][number]): boolean =>
    part.type !== "tool-result" || unanswered.delete(part.toolCallId) || isProviders(part, history);

  for (const [at, message] of given.entries()) {
    if (message.role === "tool" && Array.isArray(message.content)) {
      const content = message.content.filter(keep);
      dropped += message.content.length - content.length;
      if (content.length > 0) history.push({ ...message, content });
      continue;
    }
    // One reply may be stored as several messages.
    const continuesReply = message.role === "assistant" && isAnsweredLater(given, at);
    if (!continuesReply && answerAll() && message.role !== "assistant") {
      history.push(assistantNote(STOP_NOTE));
    }
    history.push(message);
    for (const call of callsOf(message)) {
      if (!call.providerExecuted) unanswered.set(call.toolCallId, call);
    }
  }
  answerAll();
  const endsInExchange = history.at(-1)?.role === "tool";
  if (endsInExchange) history.push(assistantNote(STOP_NOTE));

  const repairs = [
    dropped > 0 && `tool results without their call were left out (${dropped})`,
    added > 0 && `calls without a result were given an error result (${added})`,
    endsInExchange && "a note now closes its last turn",
  ].filter(Boolean);
  if (repairs.length === 0) return { history: given, warnings: [] };
  const warning =
    `The history was cut inside a tool exchange, so ${repairs.join(", and ")}. ` +
    `Cut a history just before a user message.`;
  return { history: toStored(history, "history"), warnings: [warning] };
}

function isAnsweredLater(messages: readonly ModelMessage[], at: number): boolean {
  let next = at;
  while (messages[next]?.role === "assistant") next++;
  return messages[at - 1]?.role === "assistant" && messages[next]?.role === "tool";
}

function callsOf({ content }: ModelMessage): ToolCallPart[] {
  return typeof content === "string" ? [] : content.filter((part) => part.type === "tool-call");
}

/** A call that the provider runs needs no result from us, but has one if a person denied it. */
function isProviders({ toolCallId }: { toolCallId: string }, history: ModelMessage[]): boolean {
  return history
    .flatMap(callsOf)
    .some((call) => call.providerExecuted && call.toolCallId === toolCallId);
}
