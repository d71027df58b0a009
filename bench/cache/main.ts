import type { ModelMessage } from "ai";
import type { ChatPosition, Delivery } from "inject-prompt";
import { Agent, ChatLLM } from "inject-prompt/agent";
import { checkRatio } from "../overhead/measure.js";
import { prose } from "../overhead/workload.js";
import { chatModel, Lookup, lookUp } from "../support/chat-model.js";
import { note, POSITIONS } from "../support/note.js";
import { HOW_TO_INSTALL, type Post, serverVersion, withServer } from "./llama-server.js";

const CALLS = 8;
const TOKENS = { system: 2_000, history: 3_000, result: 500, segment: 200 };
const HISTORY_MESSAGES = 10;

/** Against the price of ordinary input, as Anthropic bills a cache's writes and reads. */
const PRICE = { evaluated: 1.25, cached: 0.1 };

interface Workload {
  readonly system: string;
  readonly history: readonly ModelMessage[];
  readonly results: readonly string[];
  readonly segments: readonly string[];
}

interface Injection {
  readonly position: ChatPosition;
  readonly delivery: Delivery;
}

type Counts = Record<keyof typeof PRICE, number>;

/** Texts that all differ, cut to size with the server's own tokenizer. */
async function makeWorkload(post: Post): Promise<Workload> {
  let seed = 0;
  const text = async (size: number): Promise<string> => {
    const content = prose(seed++, size * 10);
    const { tokens } = await post<{ tokens: number[] }>("/tokenize", { content });
    const cut = await post<{ content: string }>("/detokenize", { tokens: tokens.slice(0, size) });
    return cut.content;
  };
  const texts = (length: number, size: number): Promise<string[]> =>
    Promise.all(Array.from({ length }, () => text(size)));
  const history = await texts(HISTORY_MESSAGES, TOKENS.history / HISTORY_MESSAGES);
  return {
    system: await text(TOKENS.system),
    history: history.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })),
    results: await texts(CALLS, TOKENS.result),
    segments: await texts(CALLS, TOKENS.segment),
  };
}

/** One turn of the agent. The server evaluates each request; its reply is swapped for a script's. */
async function countTokens(post: Post, workload: Workload, injection?: Injection): Promise<Counts> {
  const { system, history, results, segments } = workload;
  const counts = { evaluated: 0, cached: 0 };
  let calls = 0;
  const model = chatModel(async (body) => {
    type Completion = { timings: { prompt_n: number; cache_n: number } };
    const { timings } = await post<Completion>("/v1/chat/completions", { ...body, max_tokens: 1 });
    // The first call only fills the cache.
    if (++calls > 1) {
      counts.evaluated += timings.prompt_n;
      counts.cached += timings.cache_n;
    }
    return calls < CALLS ? lookUp(calls) : { role: "assistant", content: "Done." };
  });
  const agent = new Agent({
    llm: new ChatLLM({ model, system, delivery: injection?.delivery }),
    tools: () => [
      new Lookup((run) => results[run] ?? ""),
      ...(injection ? [note("state", injection.position, ({ step }) => segments[step] ?? "")] : []),
    ],
  });
  const session = await agent.createSession(undefined, { history });
  await session.run("Look up each of the items.");
  return counts;
}

const costOf = ({ evaluated, cached }: Counts): number =>
  evaluated * PRICE.evaluated + cached * PRICE.cached;

function printRow(label: string, ...cells: (string | number)[]): void {
  console.log(`  ${label.padEnd(42)}${cells.map((cell) => String(cell).padStart(11)).join("")}`);
}

async function compare(post: Post): Promise<boolean> {
  const workload = await makeWorkload(post);
  const plain = await countTokens(post, workload);
  const report = (label: string, counts: Counts): number => {
    const ratio = costOf(counts) / costOf(plain);
    printRow(label, counts.evaluated, counts.cached, `${ratio.toFixed(2)} ×`);
    return ratio;
  };
  const run = async (position: ChatPosition, delivery: Delivery): Promise<number> =>
    report(`${position}, ${delivery}`, await countTokens(post, workload, { position, delivery }));

  console.log(`\nTokens in calls 2 to ${CALLS}, with a segment that changes on each call`);
  printRow("", "evaluated", "cached", "cost");
  report("no injection", plain);
  for (const position of POSITIONS) await run(position, "ephemeral");
  const appended = await run("system_msg_prompt", "append");
  console.log();
  return checkRatio("system position, append / no injection", appended, "at most", 1.3);
}

const version = serverVersion();
if (version === undefined) {
  console.error(HOW_TO_INSTALL);
  process.exitCode = 2;
} else {
  console.log(`llama-server ${version}`);
  if (!(await withServer(compare))) process.exitCode = 1;
}
