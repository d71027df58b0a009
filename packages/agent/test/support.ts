import { Agent, ChatLLM } from "inject-prompt/agent";
import { scriptedModel } from "inject-prompt/testing";
import { memoryLogger } from "../../core/test/support.js";

export const calling = (name, input = {}) => ({ toolCalls: [{ name, input }] });

export const at = (chat, desk = null) => ({ position: { chat, desk } });

/** A chat session on a scripted model. */
export async function chatSession(replies, tools = [], { llm = {}, history, ...options } = {}) {
  const model = scriptedModel(replies);
  const receipts = [];
  const agent = new Agent({
    llm: new ChatLLM({ model, ...llm }),
    tools: () => tools,
    logger: memoryLogger(),
    onReceipt: (receipt) => receipts.push(receipt),
    ...options,
  });
  return { model, receipts, session: await agent.createSession(undefined, { history }) };
}

/** Shortens each fence to `[tool: text]`. */
export const unfence = (text) =>
  text.replace(
    /<(context-\w+)(?: tool="(\w+)")?[^>]*>\n([^]*?)\n<\/\1>/g,
    (_all, _tag, tool = "app", body) => `[${tool}: ${body}]`,
  );

const describePart = (part) => part.text ?? part.output?.value ?? `(${part.toolName ?? part.type})`;

/** A line for each message. */
export const lines = (messages) =>
  messages.map(
    ({ role, content }) =>
      `${role}: ${unfence(typeof content === "string" ? content : content.map(describePart).join(" | "))}`,
  );

export async function eventsOf(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  return events;
}
