// A user's one-hour cache breakpoint, in each place where a host lets it be set.
import { createAnthropic } from "@ai-sdk/anthropic";
import { ChatAnthropic } from "@langchain/anthropic";
import { generateText, tool as sdkTool } from "ai";
import { ToolSession } from "inject-prompt";
import { withToolSession as forSdk } from "inject-prompt/ai-sdk";
import { withToolSession as forLangChain } from "inject-prompt/langchain";
import {
  AIMessage,
  anthropicPromptCachingMiddleware,
  createAgent,
  createMiddleware,
  HumanMessage,
  initChatModel,
  tool,
} from "langchain";
import { z } from "zod";
import { breakpointRules } from "../../../test/providers/server/rules.js";
import { StrictServer } from "../../../test/providers/server/strict-server.js";
import { APIS, loop } from "./clients/apis.js";
import { messagesWire } from "./clients/wires.js";

const MODEL = "claude-sonnet-4-6";
const HOUR = { type: "ephemeral", ttl: "1h" };
const BASE_URL = "http://127.0.0.1:9";

/** Every mark in a value, in the order in which Claude reads them. */
const marksIn = (value) =>
  typeof value === "object" && value
    ? Object.entries(value).flatMap(([key, inner]) =>
        key === "cache_control" ? (inner ?? []) : marksIn(inner),
      )
    : [];

/** The request's own `cache_control` is a breakpoint on its last block. Marks may be nested, too. */
function checkShape({ tools, system, messages, cache_control }) {
  const marks = marksIn([tools, system, messages, { cache_control }]);
  const [onLast] = marksIn([messages.at(-1).content].flat().at(-1));
  if (cache_control && onLast && onLast.ttl !== cache_control.ttl) return "two lifetimes";
  return breakpointRules({ tools: marks.map((breakpoint) => ({ breakpoint })), messages: [] });
}

// Only the marks are judged, so the rest of a request is not read.
const read = () => ({ tools: [], messages: [] });
const strictServer = () => new StrictServer({ ...messagesWire, checkShape, read }, []);
const noTools = () => new ToolSession({ tools: [] });
const text = (value, cache_control?) => ({ type: "text", text: value, cache_control });

async function expectAccepted(send) {
  const server = strictServer();
  await send(server.fetch).catch((error) => server.refusals.push(error.message));

  expect(server.refusals).toEqual([]);
  expect(marksIn(JSON.parse(server.bodies[0]))).toContainEqual(HOUR);
}

test.each([
  ["two lifetimes", { messages: [{ role: "user", content: [text("Q", { type: "ephemeral" })] }] }],
  ["a 1h breakpoint after a 5m one", { system: [text("S", { type: "ephemeral" })] }],
])("the server refuses %s", async (complaint, fields) => {
  const server = strictServer();
  const body = { cache_control: HOUR, messages: [{ role: "user", content: "Q" }], ...fields };
  await server.fetch(BASE_URL, { body: JSON.stringify(body) });

  expect(server.refusals).toEqual([complaint]);
});

test("the official client: on the request", () =>
  expectAccepted((fetch) =>
    loop(APIS.Messages, { fetch, model: MODEL, system: "S", cache_control: HOUR }).turn(
      APIS.Messages.withToolSession(noTools()),
      "Q",
    ),
  ));

describe("LangChain", () => {
  const settings = (fetch) => ({
    apiKey: "test",
    maxRetries: 0,
    clientOptions: { baseURL: BASE_URL, fetch },
  });
  const claude = (fetch) => new ChatAnthropic({ model: MODEL, ...settings(fetch) });
  const byName = (fetch) => initChatModel(`anthropic:${MODEL}`, settings(fetch));
  const cached = { cache_control: HOUR };
  const swapping = createMiddleware({
    name: "Swap",
    wrapModelCall: (request, handler) =>
      handler({ ...request, model: request.model.withConfig(cached) }),
  });
  const calling = new AIMessage({ content: "", tool_calls: [{ id: "a", name: "a", args: {} }] });
  const result = { type: "tool_result", tool_use_id: "a", content: [text("R", HOUR)] };
  const marked = (name) => tool(() => "", { name, schema: z.object({}), extras: cached });

  test.each([
    ["withConfig", { model: (fetch) => claude(fetch).withConfig(cached) }],
    [
      "two bindings",
      {
        model: (f) =>
          claude(f)
            .withConfig(cached)
            .withConfig({ tags: ["a"] }),
      },
    ],
    ["a model by name", { model: async (fetch) => (await byName(fetch)).withConfig(cached) }],
    ["a model that middleware swaps in", { middleware: [swapping] }],
    [
      "its caching middleware",
      { middleware: [anthropicPromptCachingMiddleware({ ttl: "1h", minMessagesToCache: 1 })] },
    ],
    ["four tools", { tools: ["a", "b", "c", "d"].map(marked) }],
    ["a block", { messages: [new HumanMessage({ content: [text("Q", HOUR)] })] }],
    ["a part of a result", { messages: ["Q", calling, new HumanMessage({ content: [result] })] }],
  ])("%s", (_, { model = claude, messages = ["Q"], ...options }) =>
    expectAccepted(async (fetch) => {
      const spread = forLangChain(noTools(), options);
      await createAgent({ model: await model(fetch), systemPrompt: "S", ...spread }).invoke({
        messages,
      });
    }),
  );
});

describe("the AI SDK", () => {
  const providerOptions = { anthropic: { cacheControl: HOUR } };
  const call = { toolCallId: "a", toolName: "a" };
  const withResult = (output) => [
    { role: "user", content: "Q" },
    { role: "assistant", content: [{ type: "tool-call", ...call, input: {} }] },
    { role: "tool", content: [{ type: "tool-result", ...call, output }] },
  ];
  const marked = (name) => [name, sdkTool({ inputSchema: z.object({}), providerOptions })];

  test.each([
    ["the request", { providerOptions }],
    ["a message", { messages: [{ role: "user", content: "Q", providerOptions }] }],
    ["four tools", { tools: Object.fromEntries(["a", "b", "c", "d"].map(marked)) }],
    ["a result", { messages: withResult({ type: "text", value: "R", providerOptions }) }],
    [
      "a part of a result",
      {
        messages: withResult({
          type: "content",
          value: [{ type: "text", text: "R", providerOptions }],
        }),
      },
    ],
  ])("%s", (_, { tools, messages = [{ role: "user", content: "Q" }], ...settings }) =>
    expectAccepted((fetch) => {
      const model = createAnthropic({ apiKey: "test", baseURL: BASE_URL, fetch })(MODEL);
      const spread = forSdk(noTools(), { model, tools });
      return generateText({ ...spread, system: "S", messages, maxRetries: 0, ...settings });
    }),
  );
});
