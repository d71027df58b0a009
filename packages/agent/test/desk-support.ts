import { Agent, DeskLLM } from "inject-prompt/agent";

export const callText = (name, args = {}) =>
  `<tool_call>\n${JSON.stringify({ name, arguments: args })}\n</tool_call>`;

/** A desk session on a function that streams each reply one character at a time, or throws it. */
export async function deskSession(replies, tools = [], llm = {}, options = {}) {
  const prompts = [];
  const receipts = [];
  async function* model(prompt) {
    const reply = replies[prompts.push(prompt) - 1];
    if (reply instanceof Error) throw reply;
    yield* reply;
  }
  const agent = new Agent({
    llm: new DeskLLM({ model, ...llm }),
    tools: () => tools,
    onReceipt: (receipt) => receipts.push(receipt),
    ...options,
  });
  return { agent, prompts, receipts, session: await agent.createSession() };
}
