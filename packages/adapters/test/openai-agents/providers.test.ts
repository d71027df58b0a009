import {
  Agent,
  MemorySession,
  OpenAIProvider,
  Runner,
  setDefaultModelProvider,
} from "@openai/agents";
import { withToolSession } from "inject-prompt/openai-agents";
import OpenAI from "openai";
import { noUserAfterTool, oneSystemMessage } from "../../../../test/providers/server/rules.js";
import {
  thinkingReturned,
  thinkingUnchanged,
} from "../../../../test/providers/server/signatures.js";
import { StrictServer } from "../../../../test/providers/server/strict-server.js";
import { openaiChat } from "../../../../test/providers/server/wires/chat.js";
import { openaiResponses } from "../../../../test/providers/server/wires/responses.js";
import { sessionOf } from "../conformance/host.js";
import { converseStrictly, outgrowWindow } from "../conformance/strict-api.js";
import { runner } from "./host.js";

function providerFor({ fetch }: StrictServer, useResponses: boolean) {
  const openAIClient = new OpenAI({ apiKey: "test", baseURL: "http://127.0.0.1:9", fetch });
  return new OpenAIProvider({ openAIClient, useResponses });
}

test.each([
  ["Responses", "gpt-5", "anywhere", openaiResponses, [thinkingUnchanged, thinkingReturned]],
  ["Chat", "qwen3.5", "one", openaiChat, [oneSystemMessage, noUserAfterTool]],
])(
  "the SDK's %s class sends %s what it accepts",
  async (api, name, systemMessages, wire, rules) => {
    const server = new StrictServer(wire, rules);
    const model = await providerFor(server, api === "Responses").getModel(name);
    const memory = new MemorySession();

    const [receipt] = await converseStrictly(server, (session) => {
      const agent = new Agent({
        name: "Clerk",
        instructions: "Be brief.",
        ...withToolSession(session, { model }),
      });
      return async (input) => (await runner.run(agent, input, { session: memory })).finalOutput;
    });
    expect(receipt.placement.systemMessages).toBe(systemMessages);
  },
);

test.each([
  [{}, {}],
  [{ modelSettings: { temperature: 0 } }, {}],
  [{}, { modelSettings: { store: false } }],
  [{}, { modelSettings: { reasoning: { summary: "auto" } } }],
])(
  "a model that is given by name gets the settings that it would without the adapter (%j, %j)",
  async (config, runnerConfig) => {
    const server = new StrictServer(openaiResponses, []);
    setDefaultModelProvider(providerFor(server, true));
    const run = (spread) =>
      new Runner({ tracingDisabled: true, ...runnerConfig }).run(
        new Agent({ name: "Clerk", ...config, ...spread }),
        "Go",
      );
    await run({ model: "gpt-5", tools: [] });
    await run(withToolSession(sessionOf([]).session, { model: "gpt-5" }));

    const [bare, ours] = server.bodies.map((body) => JSON.parse(body));
    expect(ours).toEqual(bare);
  },
);

test.each([false, true])(
  "a request that is too large is sent again without superseded text (streaming: %s)",
  async (stream) => {
    const server = new StrictServer(openaiResponses, []);
    const model = await providerFor(server, true).getModel("gpt-5");
    const memory = new MemorySession();
    await outgrowWindow(server, (session) => {
      const spread = withToolSession(session, { model, delivery: "append" });
      const agent = new Agent({ name: "Clerk", ...spread });
      return async (input) => {
        const result = await runner.run(agent, input, { session: memory, stream });
        if (stream) await result.toTextStream().pipeTo(new WritableStream());
        await result.completed;
        return result.finalOutput;
      };
    });
  },
);
