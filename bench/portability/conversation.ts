import type { DeliveryOptions } from "inject-prompt";
import { Agent, ChatLLM } from "inject-prompt/agent";
import {
  type ChatBody,
  type ChatMessage,
  chatModel,
  Lookup,
  lookUp,
} from "../support/chat-model.js";
import { note, POSITIONS } from "../support/note.js";

/** Every text is a marker, made of letters and digits, which no template escapes. */
export function markersIn(text: string): string[] {
  return text.match(/(?:SEGMENT|MESSAGE|THOUGHT)\w+/g) ?? [];
}

const REPLIES: readonly ChatMessage[] = [
  { role: "assistant", content: "MESSAGEanswer1" },
  { ...lookUp(1), reasoning_content: "THOUGHT1" },
  { ...lookUp(2), reasoning_content: "THOUGHT2" },
  { role: "assistant", content: "MESSAGEanswer2" },
];

/**
 * The four requests of two turns, the second with two rounds of tool calls. With `options`, each
 * position has a segment that changes on every call; without, nothing is injected.
 */
export async function requestsOf(options?: DeliveryOptions): Promise<ChatBody[]> {
  const requests: ChatBody[] = [];
  const model = chatModel((body) => REPLIES[requests.push(body) - 1] as ChatMessage);
  const notes = POSITIONS.map((position, at) =>
    note(`note_${at}`, position, () => `SEGMENT${at}call${requests.length}`),
  );
  const agent = new Agent({
    llm: new ChatLLM({ model, system: "MESSAGEsystem", ...options }),
    tools: () => [new Lookup((run) => `MESSAGEresult${run}`), ...(options ? notes : [])],
  });
  const session = await agent.createSession();
  await session.run("MESSAGEinput1");
  await session.run("MESSAGEinput2");
  return requests;
}
