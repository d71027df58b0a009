// Mastra takes the AI SDK adapter as it is. These tests use Mastra's own memory.
import { jest } from "@jest/globals";
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { InMemoryStore } from "@mastra/core/storage";
import { createTool } from "@mastra/core/tools";
import { Memory } from "@mastra/memory";
import { MultimodalPrompt } from "inject-prompt";
import { withToolSession } from "inject-prompt/ai-sdk";
import { scriptedModel } from "inject-prompt/testing";
import { z } from "zod";
import { linesOf } from "../packages/adapters/test/ai-sdk/host.js";
import { everyPosition, sessionOf } from "../packages/adapters/test/conformance/host.js";
import { converseStrictly } from "../packages/adapters/test/conformance/strict-api.js";
import { callable, injecting } from "../packages/core/test/support.js";
import { PNG } from "../test/providers/harness.js";
import { blocksOf, textOf } from "../test/providers/server/transcript.js";
import { connect } from "../test/providers/targets.js";

const THREAD = { memory: { thread: "thread", resource: "ada" } };
const calling = (name, input = {}) => ({ toolCalls: [{ name, input }] });
const ping = () => callable("ping", () => "pong");

function open(session, options, stream, memoryOptions = {}) {
  const storage = new InMemoryStore();
  const memory = new Memory({ storage, options: { lastMessages: 20, ...memoryOptions } });
  const spread = withToolSession(session, options);
  const cook = new Agent({
    id: "cook",
    name: "Cook",
    instructions: "Be brief.",
    memory,
    ...spread,
  });
  const agent = new Mastra({ agents: { cook }, storage, logger: false }).getAgent("cook");
  const run = async (input) =>
    stream ? (await agent.stream(input, THREAD)).getFullOutput() : agent.generate(input, THREAD);
  return {
    agent,
    run,
    turn: async (input) => (await run(input)).text,
    stored: async () => JSON.stringify(await memory.recall({ threadId: "thread" })),
  };
}

const sentTo = (model) => model.requests.map(({ prompt }) => linesOf(prompt));

describe.each([
  ["generate", false],
  ["stream", true],
])("%s", (_, stream) => {
  test("each call has each segment once, and Mastra's memory has none", async () => {
    const model = scriptedModel([calling("ping"), "One.", "Two."]);
    const chat = open(sessionOf([...everyPosition(), ping()]).session, { model }, stream);

    expect([await chat.turn("Q1"), await chat.turn("Q2")]).toEqual(["One.", "Two."]);
    expect(sentTo(model).slice(1)).toEqual([
      [
        "system: Be brief. + FIRST 1",
        "user: [BEFORE 1] + Q1 + [AFTER 1]",
        "assistant: (ping)",
        "tool: pong + [LAST 1]",
      ],
      [
        "system: Be brief. + FIRST 0",
        "user: Q1",
        "assistant: (ping)",
        "tool: pong",
        "assistant: One.",
        "user: [BEFORE 0] + Q2 + [AFTER 0] + [LAST 0]",
      ],
    ]);
    expect(await chat.stored()).toMatch(/Q1.*pong.*One\..*Q2.*Two\./);
    expect(await chat.stored()).not.toMatch(/(FIRST|BEFORE|AFTER|LAST) \d/);
  });

  test.each(["Claude Sonnet 4.5", "Claude Opus 5.5", "OpenAI Chat"])(
    "%s accepts every request",
    async (target) => {
      const { server, model } = connect(target);
      await converseStrictly(server, (session) => open(session, { model }, stream).turn);

      expect(textOf(server.last).match(/pong/g)).toHaveLength(4);
    },
  );

  test.each(["Claude Sonnet 4.5", "OpenAI Responses", "Gemini"])(
    "with %s, a tool gets its defaults, and its schema is checked as written",
    async (target) => {
      const { server, model } = connect(target);
      const city = z.string().transform(async (name) => `in ${name}`);
      const paramsSchema = z.object({ city, days: z.number().max(9).default(3) });
      // Mastra makes OpenAI's schemas strict, so that the model sends null for what it leaves out.
      const unset = target.startsWith("OpenAI") ? ',"days":null' : "";
      const inputs = [`{"city":"Oslo"${unset}}`, '{"city":"Oslo","days":10}'];
      server.script = inputs.map((json) => ({ calls: [["rain", json]] }));
      const { session } = sessionOf([
        callable("rain", (a) => `${a.days} days ${a.city}`, { paramsSchema }),
      ]);
      await open(session, { model }, stream).turn("Go");

      const results = blocksOf(server.last).filter(({ type }) => type === "result");
      expect(results.map(({ text }) => text)).toEqual([
        expect.stringContaining("3 days in Oslo"),
        expect.stringMatching(/days.*9/s),
      ]);
    },
  );

  test("a tool of Mastra's runs beside the session's, and can be followed", async () => {
    const inputSchema = z.object({});
    const weather = createTool({
      id: "weather",
      description: "",
      inputSchema,
      execute: async () => "sunny",
    });
    const tips = injecting("tips", () => "Tips.", { follows: "weather" });
    const model = scriptedModel([calling("weather"), calling("ping"), "Done."]);
    await open(sessionOf([tips, ping()]).session, { model, tools: { weather } }, stream).turn("Go");

    expect(sentTo(model).at(-1)).toEqual([
      "system: Be brief. + Tips.",
      "user: Go",
      "assistant: (weather)",
      "tool: sunny",
      "assistant: (ping)",
      "tool: pong",
    ]);
  });

  test("a schema's transform runs once, and a note and an error reach the model", async () => {
    const paramsSchema = z.object({ city: z.string().transform((city) => `in ${city}`) });
    const execute = ({ city }, { appendNote }) => (appendNote("Take a coat."), `Rain ${city}`);
    const broken = callable("broken", () => Promise.reject(new Error("Disk full")));
    const replies = [{ city: "Oslo" }, { city: 7 }].map((input) => calling("rain", input));
    const model = scriptedModel([...replies, calling("broken"), "Done."]);
    const { session } = sessionOf([callable("rain", execute, { paramsSchema }), broken]);
    await open(session, { model }, stream).turn("Go");

    expect(
      sentTo(model)
        .at(-1)
        .filter((line) => line.startsWith("tool")),
    ).toEqual([
      "tool: Rain in Oslo + [Take a coat.]",
      expect.stringMatching(/city.*string/s),
      expect.stringContaining("Disk full"),
    ]);
  });

  test('with results: "values", Mastra gets the value, and only the model the notes', async () => {
    const cart = callable(
      "cart",
      (_, { appendNote }) => (appendNote("Offer socks."), { total: 3 }),
    );
    const model = scriptedModel([calling("cart"), "One.", "Two."]);
    const chat = open(sessionOf([cart]).session, { model, results: "values" }, stream);

    expect((await chat.run("Q1")).toolResults[0].payload.result).toEqual({ total: 3 });
    await chat.turn("Q2");
    const read = 'tool: {"total":3} + [Offer socks.]';
    expect(
      sentTo(model)
        .slice(1)
        .map((lines) => lines[3]),
    ).toEqual([read, read]);
  });

  test("a result's image reaches the model", async () => {
    const prompt = new MultimodalPrompt({ parts: ["Here:", { type: "image", image: PNG }] });
    const { server, model } = connect("Claude Sonnet 4.5");
    server.script = [{ calls: ["look"] }];
    await open(sessionOf([callable("look", () => prompt)]).session, { model }, stream).turn("Go");

    expect(JSON.parse(server.bodies[1]).messages[2].content[0].content).toMatchObject([
      { text: "Here:\n[image/png]" },
      { source: { media_type: "image/png", data: PNG } },
    ]);
  });

  test("Mastra's working memory reaches the model beside the segments", async () => {
    const model = scriptedModel([
      calling("updateWorkingMemory", { memory: "Vegan" }),
      "One.",
      "Two.",
    ]);
    const workingMemory = { enabled: true, scope: "thread" };
    const chat = open(sessionOf(everyPosition()).session, { model }, stream, { workingMemory });
    await chat.turn("Q1");
    await chat.turn("Q2");

    const sent = sentTo(model).at(-1).join("\n");
    expect(sent.match(/Vegan|[A-Z]+ 0/g)).toEqual([
      "Vegan",
      "FIRST 0",
      "BEFORE 0",
      "AFTER 0",
      "LAST 0",
    ]);
  });
});

test("needsApproval pauses the run, by the parsed arguments", async () => {
  const execute = jest.fn(() => "paid");
  const paramsSchema = z.object({ sum: z.number().default(500) });
  const pay = callable("pay", execute, { paramsSchema, needsApproval: ({ sum }) => sum > 100 });
  const model = scriptedModel([calling("pay", { sum: 1 }), calling("pay"), "Done."]);
  const { agent, run } = open(sessionOf([pay]).session, { model }, false);

  const { runId, finishReason, suspendPayload } = await run("Go");
  expect([finishReason, execute.mock.calls.length]).toEqual(["suspended", 1]);
  const { text } = await agent.approveToolCallGenerate({
    runId,
    toolCallId: suspendPayload.toolCallId,
  });
  expect([text, execute.mock.lastCall[0]]).toEqual(["Done.", { sum: 500 }]);
});
