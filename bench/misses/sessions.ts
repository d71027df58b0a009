import type { CallReceipt, Delivery } from "inject-prompt";
import { Agent, type AgentSnapshot, ChatLLM } from "inject-prompt/agent";
import type { Post } from "../cache/llama-server.js";
import { prose } from "../overhead/workload.js";
import { chatModel, Lookup, lookUp } from "../support/chat-model.js";
import { note, POSITIONS } from "../support/note.js";

/** The server's count of one request's tokens, and of those that its cache served. */
export interface Counted {
  readonly tokens: number;
  readonly cached: number;
}

/** All that the application and its tools hold between turns. */
interface World {
  system: string;
  notes: [name: string, text: string][];
  canLookUp: boolean;
  saved?: AgentSnapshot;
}

let seed = 0;
const text = (): string => prose(seed++, 400);

/** One happens before each turn. */
const EVENTS: ((world: World) => unknown)[] = [
  () => {},
  () => {},
  ({ notes }) => (notes[0] = ["first", text()]),
  ({ notes }) => notes.push(["third", text()]),
  ({ notes }) => notes.reverse(),
  ({ notes }) => notes.shift(),
  (world) => (world.system = text()),
  (world) => Object.assign(world.saved?.history[0] ?? {}, { content: text() }),
  (world) => (world.canLookUp = false),
];

const DELIVERIES: Delivery[] = ["ephemeral", "append", "incremental"];

/** A session for each position and delivery, restored for every turn as on a stateless server. */
export async function runSessions(
  post: Post,
  onReceipt: (receipt: CallReceipt) => void,
): Promise<Counted[]> {
  const counts: Counted[] = [];
  const model = chatModel(async (body) => {
    type Completion = { timings: { prompt_n: number; cache_n: number } };
    const { timings } = await post<Completion>("/v1/chat/completions", { ...body, max_tokens: 1 });
    counts.push({ tokens: timings.prompt_n + timings.cache_n, cached: timings.cache_n });
    const isFirstStep = body.tools && body.messages.at(-1)?.role === "user";
    return isFirstStep ? lookUp(counts.length) : { role: "assistant", content: "Done." };
  });
  for (const delivery of DELIVERIES) {
    for (const position of POSITIONS) {
      const notes = ["first", "second"].map((name): [string, string] => [name, text()]);
      const world: World = { system: text(), notes, canLookUp: true };
      for (const happen of EVENTS) {
        happen(world);
        const agent = new Agent({
          llm: new ChatLLM({ model, system: world.system, delivery }),
          tools: () => [
            ...notes.map(([name, content]) => note(name, position, () => content)),
            ...(world.canLookUp ? [new Lookup(text)] : []),
          ],
          onReceipt,
        });
        const session = await (world.saved ? agent.resume(world.saved) : agent.createSession());
        await session.run(`Look up item ${seed++}.`);
        world.saved = structuredClone(session.save());
      }
    }
  }
  return counts;
}
