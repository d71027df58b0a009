import { ChatAnthropic } from "@langchain/anthropic";
import { MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { withToolSession } from "inject-prompt/langchain";
import { anthropicPromptCachingMiddleware, createAgent, initChatModel } from "langchain";
import {
  breakpointRules,
  noPrefill,
  oneSystemMessage,
} from "../../../../test/providers/server/rules.js";
import { thinkingBound, thinkingReturned } from "../../../../test/providers/server/signatures.js";
import { StrictServer } from "../../../../test/providers/server/strict-server.js";
import { blocksOf } from "../../../../test/providers/server/transcript.js";
import { anthropicMessages as wire } from "../../../../test/providers/server/wires/anthropic.js";
import { openaiChat } from "../../../../test/providers/server/wires/chat.js";
import { openaiResponses } from "../../../../test/providers/server/wires/responses.js";
import { converseStrictly, outgrowWindow } from "../conformance/strict-api.js";

const asBlocks = (content) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

/** Anthropic's own client sends lone text as a string, and needs each event's name. */
const anthropicMessages = {
  ...wire,
  read: ({ system, messages, tools }) =>
    wire.read({
      system: asBlocks(system),
      messages: messages.map(({ role, content }) => ({ role, content: asBlocks(content) })),
      tools,
    }),
  events: (reply) =>
    wire.events(reply).map((event) => `event: ${/"type":"(\w+)"/.exec(event)[1]}\n${event}`),
};

const CLAUDE = [noPrefill, breakpointRules, oneSystemMessage, thinkingReturned];

/** Both classes' settings. Every request goes to the server's `fetch`. */
function settingsFor({ fetch }: StrictServer) {
  const client = { baseURL: "http://127.0.0.1:9", fetch };
  return { apiKey: "test", maxRetries: 0, configuration: client, clientOptions: client };
}

const converse = (server, model, options = {}, play = converseStrictly) =>
  play(server, (session) => {
    const agent = createAgent({
      model,
      systemPrompt: "Be brief.",
      checkpointer: new MemorySaver(),
      ...withToolSession(session, options),
    });
    const config = { configurable: { thread_id: "thread" } };
    return async (input) =>
      (await agent.invoke({ messages: [input] }, config)).messages.at(-1).text;
  });

test.each([
  ["claude-sonnet-4-5", false, "ephemeral", CLAUDE],
  ["claude-opus-5-5", false, "append", [...CLAUDE, thinkingBound]],
  ["claude-opus-5-5", true, "append", [...CLAUDE, thinkingBound]],
])(
  "ChatAnthropic sends %s what it accepts (streaming: %s)",
  async (model, streaming, delivery, rules) => {
    const server = new StrictServer(anthropicMessages, rules);
    const [receipt] = await converse(
      server,
      new ChatAnthropic({ model, streaming, ...settingsFor(server) }),
    );

    expect(receipt.delivery).toBe(delivery);
    expect(blocksOf(server.last).some(({ breakpoint }) => breakpoint)).toBe(true);
  },
);

test("LangChain's own caching middleware takes the place of our breakpoints", async () => {
  const server = new StrictServer(anthropicMessages, CLAUDE);
  const model = new ChatAnthropic({ model: "claude-sonnet-4-5", ...settingsFor(server) });
  const middleware = [anthropicPromptCachingMiddleware({ ttl: "1h", minMessagesToCache: 1 })];
  await converse(server, model, { middleware });

  const marks = server.bodies.at(-1).match(/"cache_control":{.*?}/g);
  expect(new Set(marks)).toEqual(new Set(['"cache_control":{"type":"ephemeral","ttl":"1h"}']));
});

test.each([
  ["gpt-4.1", false, "anywhere", openaiChat, []],
  ["gpt-5", true, "anywhere", openaiResponses, []],
  ["qwen3.5", false, "one", openaiChat, [oneSystemMessage]],
])(
  "ChatOpenAI sends %s what it accepts",
  async (model, useResponsesApi, systemMessages, wire, rules) => {
    const server = new StrictServer(wire, rules);
    const [receipt] = await converse(
      server,
      new ChatOpenAI({ model, useResponsesApi, ...settingsFor(server) }),
    );

    expect(receipt.placement.systemMessages).toBe(systemMessages);
  },
);

test("a model from initChatModel is recognized", async () => {
  const server = new StrictServer(anthropicMessages, [...CLAUDE, thinkingBound]);
  const [receipt] = await converse(
    server,
    await initChatModel("anthropic:claude-opus-5-5", settingsFor(server)),
  );

  expect(receipt).toMatchObject({ delivery: "append", placement: { cache: "cache-control" } });
});

test.each([false, true])(
  "a request that is too large is sent again without superseded text (streaming: %s)",
  async (streaming) => {
    const server = new StrictServer(anthropicMessages, [...CLAUDE, thinkingBound]);
    const settings = { model: "claude-opus-5-5", streaming, ...settingsFor(server) };
    await converse(server, new ChatAnthropic(settings), {}, outgrowWindow);
  },
);
