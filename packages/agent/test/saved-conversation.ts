import { Agent, ChatLLM } from "inject-prompt/agent";
import { scriptedModel } from "inject-prompt/testing";
import { injecting } from "../../core/test/support.js";

function notesTool() {
  let notes = [];
  return injecting("notes", () => `Notes: ${notes.join(", ") || "none"}`, {
    execute: ({ note }) => void notes.push(note),
    saveState: () => notes,
    restoreState: (saved) => (notes = saved),
  });
}

/** The agent that the fixtures were saved from. Its model binds thinking, so delivery appends. */
export function notesAgent(replies) {
  const model = scriptedModel(replies, {
    provider: "anthropic.messages",
    modelId: "claude-opus-5-5",
  });
  const receipts = [];
  const agent = new Agent({
    llm: new ChatLLM({ model, system: "Keep notes.", cache: false }),
    tools: () => [notesTool()],
    onReceipt: (receipt) => receipts.push(receipt),
  });
  return { agent, model, receipts };
}

/** One turn with an image, thinking, a tool call and a segment that changes. */
export async function firstTurn() {
  const note = {
    reasoning: "Worth a note.",
    toolCalls: [{ name: "notes", input: { note: "茶" } }],
  };
  const { agent, model } = notesAgent([note, "Noted."]);
  const session = await agent.createSession();
  const image = {
    type: "image",
    image: Buffer.from("iVBORw0KGgo=", "base64"),
    mediaType: "image/png",
  };
  await session.run({ role: "user", content: [{ type: "text", text: "I like this." }, image] });
  return { session, sent: model.requests.at(-1).prompt };
}
