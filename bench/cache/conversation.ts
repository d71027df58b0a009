import type { Delivery } from "inject-prompt";
import { Agent, ChatLLM } from "inject-prompt/agent";
import { prose } from "../overhead/workload.js";
import { type ChatBody, chatModel, Lookup, lookUp } from "../support/chat-model.js";
import { note } from "../support/note.js";
import { CALLS_PER_TURN, type Source, TURNS } from "./workloads.js";

const CHARS = { system: 8_000, input: 200, result: 600 };

/** The requests of one conversation, through the real agent, as they are on the wire. */
export async function requestsOf(
  sources: readonly Source[],
  delivery: Delivery,
): Promise<ChatBody[]> {
  const requests: ChatBody[] = [];
  const model = chatModel((body) => {
    const calls = requests.push(body);
    return calls % CALLS_PER_TURN ? lookUp(calls) : { role: "assistant", content: "Done." };
  });
  const agent = new Agent({
    llm: new ChatLLM({ model, system: prose(10_000, CHARS.system), delivery }),
    tools: () => [
      new Lookup((run) => prose(20_000 + run, CHARS.result)),
      ...sources.map((it, at) => note(`note_${at}`, it.position, () => it.text(requests.length))),
    ],
  });
  const session = await agent.createSession();
  for (let turn = 0; turn < TURNS; turn++) await session.run(prose(30_000 + turn, CHARS.input));
  return requests;
}
