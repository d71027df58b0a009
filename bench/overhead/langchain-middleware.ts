import assert from "node:assert/strict";
import { performance } from "node:perf_hooks";
import { fakeModel } from "@langchain/core/testing";
import { createPromptContext, ToolSession } from "inject-prompt";
import { withToolSession } from "inject-prompt/langchain";
import {
  AIMessage,
  type AnyAgentMiddleware,
  createAgent,
  createMiddleware,
  type ModelRequest,
} from "langchain";
import { checkRatio, printTimes } from "./measure.js";
import { makeTools, prose } from "./workload.js";

const WARM_UP_RUNS = 400;
const RUNS = 401;

const SYSTEM = prose(4_999, 300);
const ctx = createPromptContext({ input: "" });

type AddText = (request: ModelRequest, text: string) => ModelRequest;

/** The way that LangChain documents. */
const toMessage: AddText = (request, text) => ({
  ...request,
  systemMessage: request.systemMessage.concat(text),
});

/** Deprecated, and loses the system message's blocks and cache marks, but is cheaper. */
const toPrompt: AddText = (request, text) => ({
  ...request,
  systemPrompt: request.systemPrompt + text,
});

function oneEach(contributors: number, add: AddText): AnyAgentMiddleware[] {
  return makeTools(contributors, 0).map((tool) =>
    createMiddleware({
      name: tool.name,
      wrapModelCall: (request, handler) =>
        handler(add(request, `\n\n${tool.formatPrompt?.(ctx, undefined as never)}`)),
    }),
  );
}

function ours(contributors: number): readonly AnyAgentMiddleware[] {
  return withToolSession(new ToolSession({ tools: makeTools(contributors, 0) })).middleware;
}

/**
 * A real agent, with a stopwatch before `middleware` and an instant answer after it. Timing whole
 * runs would bury the difference in the noise of the graph, which costs more than we do.
 */
class TimedAgent {
  /** The system prompt that the model would have got. */
  sent = "";
  readonly #micros: number[] = [];
  readonly run: () => Promise<unknown>;

  constructor(middleware: readonly AnyAgentMiddleware[]) {
    const stopwatch = createMiddleware({
      name: "Stopwatch",
      wrapModelCall: async (request, handler) => {
        const start = performance.now();
        const reply = await handler(request);
        this.#micros.push((performance.now() - start) * 1000);
        return reply;
      },
    });
    const answer = createMiddleware({
      name: "Answer",
      wrapModelCall: ({ systemPrompt = "" }) => {
        this.sent = systemPrompt;
        return new AIMessage("Done.");
      },
    });
    const all: AnyAgentMiddleware[] = [stopwatch, ...middleware, answer];
    const agent = createAgent({ model: fakeModel(), systemPrompt: SYSTEM, middleware: all });
    this.run = () => agent.invoke({ messages: "Hello" });
  }

  get median(): number {
    return this.#micros.slice(WARM_UP_RUNS).sort((a, b) => a - b)[RUNS >> 1] ?? NaN;
  }
}

/** Prints what each way adds to a model call, and gives the documented way's time over ours. */
async function compare(contributors: number): Promise<number> {
  const bare = new TimedAgent([]);
  const session = new TimedAgent(ours(contributors));
  const message = new TimedAgent(oneEach(contributors, toMessage));
  const prompt = new TimedAgent(oneEach(contributors, toPrompt));
  // They take turns, so that they share any noise.
  for (let run = 0; run < WARM_UP_RUNS + RUNS; run++) {
    for (const agent of [bare, session, message, prompt]) await agent.run();
  }
  assert.equal(session.sent.match(/Note \d+:/g)?.length, contributors + 1);
  assert.deepEqual([message.sent, prompt.sent], [session.sent, session.sent]);

  const added = (agent: TimedAgent): number => agent.median - bare.median;
  printTimes(`Added to a LangChain model call by ${contributors} contributors`, {
    "inject-prompt": added(session),
    "one middleware each": added(message),
    "one each, with the deprecated systemPrompt": added(prompt),
  });
  return added(message) / added(session);
}

/** Our overhead per call, beside one LangChain middleware for each contributor. */
export async function langchainMiddleware(): Promise<boolean> {
  await compare(10);
  return checkRatio("one middleware each / ours", await compare(100), "at least", 5);
}
