import { createAnthropic } from "@ai-sdk/anthropic";
import { generateText, stepCountIs } from "ai";
import { MultimodalPrompt, ToolSession } from "inject-prompt";
import { Agent, ChatLLM } from "inject-prompt/agent";
import { withToolSession } from "inject-prompt/ai-sdk";
import { scriptedModel } from "inject-prompt/testing";
import { AFTER, BEFORE, count, LAST, LOGGER, LOOK_UP, Lookup, note, open } from "./harness.js";
import { streamed, SYSTEM } from "./harness.js";
import { blocksOf, textOf } from "./server/transcript.js";
import { ALL, connect, SETTINGS } from "./targets.js";

const DELIVERIES = ["ephemeral", "append", "incremental"];

describe.each(DELIVERIES)("under %s delivery", (delivery) => {
  test.each(ALL)("%s gets untrusted text fenced, and never as the system's", async (target) => {
    const page = (name) => (ctx) => `${"Some passage.\n".repeat(40)}«${name} ${ctx.step}»`;
    const untrusted = [BEFORE, AFTER, LAST].map((position, at) =>
      Object.assign(note(`web${at}`, position, page(at)), { untrusted: true }),
    );
    const trusted = note("own", LAST, ({ step }) => `Step ${step}.`);
    const tools = [new Lookup(), trusted, ...untrusted];
    const { server, session } = await open(target, tools, { delivery });
    server.script = [LOOK_UP];
    await session.run("One");
    await session.run("Two");
    for (const request of server.requests) {
      const blocks = blocksOf(request).filter(({ text }) => text.includes("«"));
      expect(blocks.map(({ role }) => role)).not.toContain("system");
      const unfenced = textOf(request).replace(/<(context-\w+) tool="web\d"[^]*?<\/\1>/g, "");
      expect(unfenced).not.toContain("«");
      expect(count(textOf(request), "«")).toBeGreaterThanOrEqual(3);
    }
  });

  test.each(["Claude Sonnet 4.5", "Claude Opus 5.5"])(
    "%s gets the last position inside the result while its own search is pending",
    async (target) => {
      const { server, model } = connect(target);
      server.script = [{ ...LOOK_UP, searches: true }];
      const tools = [new Lookup(), note("n", LAST, ({ step }) => `Step ${step}.`)];
      const hosted = { web_search: createAnthropic(SETTINGS).tools.webSearch_20250305() };
      const options = { model, delivery, tools: hosted };
      await generateText({
        ...withToolSession(new ToolSession({ tools, logger: LOGGER }), options),
        ...{ system: "Be brief.", prompt: "Hi", stopWhen: stepCountIs(2) },
      });
      expect(server.requests).toHaveLength(2);
      expect(blocksOf(server.last).at(-1)).toMatchObject({
        type: "result",
        text: expect.stringContaining("Step 1."),
      });
    },
  );
});

test("the server refuses text after the results while its search is pending", async () => {
  const { server } = connect("Claude Sonnet 4.5");
  const hi = { type: "text", text: "Hi" };
  const search = { type: "server_tool_use", id: "s", name: "web_search" };
  const messages = ["user", "assistant", "user"].map((role) => ({
    role,
    content: [role === "user" ? hi : search],
  }));
  await server.fetch(SETTINGS.baseURL, { body: JSON.stringify({ messages }) });
  expect(server.refusals).toEqual([expect.stringContaining("server tool is pending")]);
});

test("text that was sent as the system's goes once its tool is untrusted", async () => {
  const before = await open("Claude Opus 5.5", [note("web", AFTER, "«page»")]);
  await before.session.run("One");
  const tools = [Object.assign(note("web", AFTER, "«page»"), { untrusted: true })];
  const after = await open("Claude Opus 5.5", tools, { snapshot: before.session.save() });
  await after.session.run("Two");
  const roles = ({ server }) =>
    blocksOf(server.last).flatMap(({ role, text }) => (text.includes("«") ? role : []));
  expect([roles(before), roles(after)]).toEqual([["system"], ["user"]]);
});

test("thinking that is stripped also goes from OpenRouter's reasoning_details", async () => {
  const providerOptions = { openrouter: { reasoning_details: [{ signature: "s" }], other: 1 } };
  const call = { toolCallId: "a", toolName: "lookup" };
  const output = { type: "text", value: "Found." };
  const history = [
    { role: "user", content: "One" },
    {
      role: "assistant",
      providerOptions,
      content: [{ type: "tool-call", ...call, input: {}, providerOptions }],
    },
    { role: "tool", content: [{ type: "tool-result", ...call, output }] },
    { role: "assistant", content: "Done." },
  ];
  const model = scriptedModel(["Hi"], {
    provider: "openrouter",
    modelId: "~anthropic/claude-opus-latest",
  });
  const agent = new Agent({ llm: new ChatLLM({ model }), tools: () => [note("n", SYSTEM, "N")] });
  const session = await agent.createSession(undefined, { history });
  await session.run("Two");
  const sent = JSON.stringify(model.requests[0].prompt);
  expect([count(sent, "reasoning_details"), count(sent, '"other":1')]).toEqual([0, 2]);
  expect(count(JSON.stringify(session.history), "reasoning_details")).toBe(2);
});

describe("a request that is too large", () => {
  const page = ({ inputText }) => `${inputText}${" word".repeat(1_000)}`;

  test.each([
    ["run", (session, input) => session.run(input)],
    ["stream", streamed],
  ])("is sent again without superseded text, by the agent's %s", async (_, ask) => {
    const { server, session, receipts } = await open("Claude Opus 5.5", [note("n", LAST, page)]);
    server.maxBody = 20_000;
    for (let turn = 0; turn < 8; turn++) await ask(session, `Turn ${turn}`);
    expect([server.requests.length, server.refusals.length]).toEqual([8, 2]);
    expect(receipts.flatMap(({ recovery }) => recovery ?? [])).toEqual(["too-large", "too-large"]);
  });

  test("and by the AI SDK adapter", async () => {
    const { server, model } = connect("Claude Opus 5.5");
    server.maxBody = 20_000;
    const session = new ToolSession({ tools: [note("n", LAST, page)], logger: LOGGER });
    const messages = [];
    for (let turn = 0; turn < 5; turn++) {
      messages.push({ role: "user", content: `Turn ${turn}` });
      const { response } = await generateText({ ...withToolSession(session, { model }), messages });
      messages.push(...response.messages);
    }
    expect([server.requests.length, server.refusals.length]).toEqual([5, 1]);
  });

  test("fails, after one attempt, if it has nothing superseded", async () => {
    const { server, session } = await open("Claude Opus 5.5", [note("n", LAST, page)]);
    server.maxBody = 1_000;
    await expect(session.run("One")).rejects.toThrow("too long");
    expect(server.refusals).toHaveLength(1);
  });

  test("is not reached by a 2 MB screenshot in each turn", async () => {
    const shot = ({ inputText }) => {
      const image = new Uint8Array(2e6).fill(Number(inputText));
      return new MultimodalPrompt({ parts: [{ type: "image", mediaType: "image/png", image }] });
    };
    const { server, session, receipts } = await open("Claude Opus 5.5", [note("n", LAST, shot)]);
    for (let turn = 0; turn < 5; turn++) await session.run(String(turn));
    expect(Math.max(...server.bodies.map(({ length }) => length))).toBeLessThan(12e6);
    expect(receipts.at(-1).recovery).toBe("stale-limit");
  });
});
