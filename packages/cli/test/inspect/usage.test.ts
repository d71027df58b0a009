// Each host, with its real provider package, on an API that reports these counts.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatOpenAI } from "@langchain/openai";
import * as agents from "@openai/agents";
import * as ai6 from "ai";
import * as ai7 from "ai7";
import { recordTrace, ToolSession } from "inject-prompt";
import { Agent, ChatLLM, DeskLLM } from "inject-prompt/agent";
import * as aiSdk from "inject-prompt/ai-sdk";
import * as anthropic from "inject-prompt/anthropic";
import * as langchain from "inject-prompt/langchain";
import * as openai from "inject-prompt/openai";
import * as openaiAgents from "inject-prompt/openai-agents";
import { createAgent } from "langchain";
import OpenAI from "openai";
import { injecting } from "../../../core/test/support.js";
import { runCli } from "../run-cli.js";
import { ANTHROPIC, OPENAI, RESPONSES } from "./counting-apis.js";
import { newPath } from "./traces.js";

agents.setTracingDisabled(true);

const drain = async (stream) => {
  for await (const event of await stream) void event;
};

const SDK_MODELS = [
  ["Anthropic", ANTHROPIC, createAnthropic(ANTHROPIC.client)("claude-sonnet-4-5")],
  ["OpenAI", OPENAI, createOpenAI(OPENAI.client).chat("gpt-4o")],
  ["Responses", RESPONSES, createOpenAI(RESPONSES.client).responses("gpt-4o")],
] as const;

const inAgent = (LLM, model) => async (options, isStreamed) => {
  const agent = new Agent({ ...options, tools: () => options.tools, llm: new LLM({ model }) });
  const session = await agent.createSession();
  await (isStreamed ? drain(session.stream("Hello")) : session.run("Hello"));
};

const inSdk = (sdk, model) => async (options, isStreamed) => {
  const call = { ...aiSdk.withToolSession(new ToolSession(options), { model }), prompt: "Hello" };
  await (isStreamed ? drain(sdk.streamText(call).textStream) : sdk.generateText(call));
};

const inLangChain = (model) => async (options, isStreamed) => {
  const agent = createAgent({ model, ...langchain.withToolSession(new ToolSession(options)) });
  const input = { messages };
  await (isStreamed ? drain(agent.stream(input, { streamMode: "messages" })) : agent.invoke(input));
};

const inOpenAIAgents =
  (Model, { client }) =>
  async (options, stream) => {
    const model = new Model(new OpenAI(client), "gpt-4o");
    const injected = openaiAgents.withToolSession(new ToolSession(options), { model });
    const result = await agents.run(new agents.Agent({ name: "a", ...injected }), "Hello", {
      stream,
    });
    if (stream) await drain(result);
  };

/** `final` names the method that gives the whole reply of the resource's stream. */
const inClient = (adapter, resource, final, request) => async (options, isStreamed) => {
  const call = await adapter.withToolSession(new ToolSession(options)).prepare(request);
  await call.runTools(
    isStreamed ? resource.stream(call.request)[final]() : resource.create(call.request),
  );
};

const messages = [{ role: "user", content: "Hello" }];

const apiKey = "test";
const claude = new ChatAnthropic({
  model: "claude-sonnet-4-5",
  apiKey,
  clientOptions: ANTHROPIC.client,
});
const gpt = new ChatOpenAI({ model: "gpt-4o", apiKey, configuration: OPENAI.client });

const HOSTS = [
  ...SDK_MODELS.flatMap(([name, api, model]) => [
    [`the chat agent, on ${name}`, api, inAgent(ChatLLM, model)],
    [`the desk agent, on ${name}`, api, inAgent(DeskLLM, model)],
    [`AI SDK 6, on ${name}`, api, inSdk(ai6, model)],
    [`AI SDK 7, on ${name}`, api, inSdk(ai7, model)],
  ]),
  ["LangChain, on Anthropic", ANTHROPIC, inLangChain(claude)],
  ["LangChain, on OpenAI", OPENAI, inLangChain(gpt)],
  [
    "OpenAI Agents, on Chat Completions",
    OPENAI,
    inOpenAIAgents(agents.OpenAIChatCompletionsModel, OPENAI),
  ],
  [
    "OpenAI Agents, on Responses",
    RESPONSES,
    inOpenAIAgents(agents.OpenAIResponsesModel, RESPONSES),
  ],
  [
    "OpenAI's client, on Chat Completions",
    OPENAI,
    inClient(openai, new OpenAI(OPENAI.client).chat.completions, "finalChatCompletion", {
      model: "gpt-4o",
      messages,
    }),
  ],
  [
    "OpenAI's client, on Responses",
    RESPONSES,
    inClient(openai, new OpenAI(RESPONSES.client).responses, "finalResponse", {
      model: "gpt-4o",
      input: messages,
    }),
  ],
  [
    "Anthropic's client",
    ANTHROPIC,
    inClient(anthropic, new Anthropic(ANTHROPIC.client).messages, "finalMessage", {
      model: "claude-sonnet-4-6",
      max_tokens: 99,
      messages,
    }),
  ],
];

describe.each(HOSTS)("the provider's counts reach the summary through %s", (_, api, converse) => {
  test.each([false, true])("streamed: %s", async (isStreamed) => {
    const trace = newPath();
    const tools = [injecting("notes", () => "Milk.")];
    await converse({ tools, onReceipt: recordTrace(trace) }, isStreamed);
    const { stdout } = await runCli(["inspect", trace]);
    expect(stdout).toMatch(/^our estimate +1 /m);
    expect(/^the provider +(.*)/m.exec(stdout)?.[1].split(/ +/)).toEqual(["1", ...api.summary]);
  });
});
