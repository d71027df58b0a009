import { MultimodalPrompt, ToolSession } from "inject-prompt";
import { callable, injecting } from "../../../core/test/support.js";
import {
  breakpointRules,
  noPrefill,
  noRepeatedUser,
  noUserAfterTool,
  oneSystemMessage,
  systemAfterUser,
} from "../../../../test/providers/server/rules.js";
import {
  thinkingBound,
  thinkingReturned,
  thinkingUnchanged,
} from "../../../../test/providers/server/signatures.js";
import { StrictServer } from "../../../../test/providers/server/strict-server.js";
import { blocksOf, textOf } from "../../../../test/providers/server/transcript.js";
import { at, everyPosition, sessionOf } from "../conformance/host.js";
import { converseStrictly } from "../conformance/strict-api.js";
import { APIS, loop } from "./apis.js";
import { compatibleWire } from "./wires.js";

const REASONING = [thinkingUnchanged, thinkingReturned];
const CLAUDE = [noPrefill, breakpointRules, noRepeatedUser, thinkingUnchanged];
const LOCAL = [oneSystemMessage, noUserAfterTool, noRepeatedUser, thinkingReturned];

/** By API and model: the rules, and whether we set cache breakpoints. */
const TARGETS = [
  ["Chat Completions", "gpt-4.1", [], false],
  ["Chat Completions", "gpt-5.6", [breakpointRules], true],
  ["Chat Completions", "qwen3.5", LOCAL, false],
  ["Responses", "gpt-5", REASONING, false],
  ["Responses", "gpt-5.6", [breakpointRules, ...REASONING], true],
  ["Messages", "claude-sonnet-4-6", [...CLAUDE, oneSystemMessage, thinkingReturned], true],
  ["Messages", "claude-opus-4-8", [...CLAUDE, systemAfterUser, thinkingReturned], true],
  ["Messages", "claude-opus-5-5", [...CLAUDE, systemAfterUser, thinkingBound], true],
  ["Messages", "qwen3.5", LOCAL, false],
] as const;

function connect(name, model, settings = {}) {
  const api = APIS[name];
  const [, , rules] = TARGETS.find((target) => target[0] === name && target[1] === model);
  const isLocalChat = name === "Chat Completions" && rules === LOCAL;
  const server = new StrictServer(isLocalChat ? compatibleWire : api.wire, rules);
  const chat = loop(api, { fetch: server.fetch, model, system: "Be brief.", ...settings });
  return { api, server, chat };
}

const ping = () => callable("ping", () => "pong");
const marksIn = (request) => blocksOf(request).filter(({ breakpoint }) => breakpoint);

describe.each(TARGETS)("%s with %s", (name, model, _rules, isCached) => {
  test.each([false, true])(
    "thinking and parallel calls are accepted (stream: %s)",
    async (stream) => {
      const { api, server, chat } = connect(name, model, { stream });
      const receipts = await converseStrictly(server, (session) => {
        const tools = api.withToolSession(session);
        return (input) => chat.turn(tools, input);
      });

      expect(JSON.stringify(chat.history)).not.toMatch(/FIRST|BEFORE|AFTER|LAST|cache_|parsed/);
      expect(marksIn(server.last).length > 0).toBe(isCached);
      expect(await receipts.at(-1).usage).toEqual({
        inputTokens: 140,
        outputTokens: 7,
        cacheReadTokens: 40,
        cacheWriteTokens: 0,
      });
    },
  );

  test("the client's own retry sends the same request, with one copy of each segment", async () => {
    const { api, server, chat } = connect(name, model, { maxRetries: 1 });
    const { session, receipts } = sessionOf([...everyPosition(), ping()]);
    server.script = [{ status: 529 }, { calls: ["ping", "ping"] }, { status: 500 }, "Done."];

    expect(await chat.turn(api.withToolSession(session), "Go")).toBe("Done.");
    const [first, firstAgain, second, secondAgain] = server.bodies;
    expect([firstAgain, secondAgain]).toEqual([first, second]);
    expect(textOf(server.last).match(/[A-Z]+ 1/g)).toHaveLength(4);
    expect(receipts).toHaveLength(2);
  });

  test("a request that fails can be prepared again, and a new server goes on", async () => {
    const { api, server, chat } = connect(name, model);
    const { session, receipts } = sessionOf([...everyPosition(), ping()]);
    server.script = [{ calls: ["ping"] }, { status: 500 }, "Done."];
    await expect(chat.turn(api.withToolSession(session), "Go")).rejects.toThrow("500");
    expect(await receipts[1].usage).toBeUndefined();

    const other = sessionOf([...everyPosition(), ping()]).session.restore(session.save());
    chat.history = JSON.parse(JSON.stringify(chat.history));
    expect(await chat.finish(api.withToolSession(other))).toBe("Done.");
    expect(server.bodies[2].replace(/"(prompt_)?cache_\w+":{.*?}/g, "")).toContain("LAST 1");
    expect(textOf(server.last)).toBe(textOf(server.requests[1]));
  });
});

test.each([
  ["Chat Completions", "gpt-4.1", false],
  ["Responses", "gpt-5", true],
  ["Messages", "claude-sonnet-4-6", true],
])("%s gets a result's image if it takes one", async (name, model, isShown) => {
  const { api, server, chat } = connect(name, model);
  const image = { type: "image", image: "data:image/png;base64,iVBORw0KGgo=" } as const;
  const shot = callable("shot", () => new MultimodalPrompt({ parts: ["Here:", image] }));
  server.script = [{ calls: ["shot"] }];
  await chat.turn(api.withToolSession(sessionOf([shot]).session), "Go");

  expect(server.bodies[1].includes("iVBORw0KGgo=")).toBe(isShown);
  expect(textOf(server.last)).toContain(isShown ? "[image/png]" : "[image/png, not shown]");
});

test.each([
  ["Chat Completions", "gpt-5.6"],
  ["Responses", "gpt-5.6"],
  ["Messages", "claude-sonnet-4-6"],
])("%s has breakpoints after the system prompt and the history", async (name, model) => {
  const { api, server, chat } = connect(name, model);
  const clock = injecting("clock", ({ step }) => `T${step}`, at("after_intermediate_msg_prompt"));
  server.script = [{ calls: ["ping"] }];
  await chat.turn(api.withToolSession(sessionOf([clock, ping()]).session), "Go");

  expect(marksIn(server.last).map(({ text }) => text)).toEqual(["Be brief.", "pong"]);
});

test("after a refusal for its size, the next request has no superseded segment", async () => {
  const { api, server, chat } = connect("Messages", "claude-opus-5-5");
  const tools = api.withToolSession(sessionOf([...everyPosition(), ping()]).session);
  server.script = [{ calls: ["ping"] }, { calls: ["ping"] }, { status: 413 }];

  await expect(chat.turn(tools, "Go")).rejects.toThrow("413");
  expect(await chat.finish(tools)).toBe("Done.");
  expect(textOf(server.last).match(/LAST \d/g)).toEqual(["LAST 2"]);
});

describe("Claude", () => {
  const HOUR = { type: "ephemeral", ttl: "1h" };
  const text = (value, cache_control?) => ({ type: "text", text: value, cache_control });
  const tool = (name) => ({ ...APIS.Messages.tool(name), cache_control: HOUR });
  const result = { type: "tool_result", tool_use_id: "a", content: [text("Old.", HOUR)] };
  const exchange = [
    { role: "user", content: "Earlier" },
    { role: "assistant", content: [{ type: "tool_use", id: "a", name: "ping", input: {} }] },
    { role: "user", content: [result] },
    { role: "assistant", content: "Yes." },
  ];

  test.each([
    ["the request", { cache_control: HOUR }, "Go", []],
    ["the system prompt", { system: [text("A", HOUR), text("B")] }, "Go", ["A", "B", "Go"]],
    ["the input", {}, { role: "user", content: [text("Go", HOUR)] }, ["Go"]],
    ["a part of a result", { history: exchange }, "Go", ["Yes.", "Go"]],
    ["three tools", { tools: () => ["a", "b", "c"].map(tool) }, "Go", ["Go"]],
  ])("none of our breakpoints conflicts with a one-hour one on %s", async (_, own, input, all) => {
    const { api, server, chat } = connect("Messages", "claude-sonnet-4-6", own);
    await chat.turn(api.withToolSession(new ToolSession({ tools: [] })), input);

    expect(marksIn(server.last).map((block) => block.text)).toEqual(all);
  });

  test("what the user says beside tool results is the input, and stays in their message", async () => {
    const { api, chat } = connect("Messages", "claude-sonnet-4-6");
    const echo = injecting("echo", (ctx) => `Re ${ctx.inputText}`, at("before_input_msg_prompt"));
    chat.history = [...exchange.slice(0, 2), { role: "user", content: [result, text("Stop")] }];
    const { request } = await api
      .withToolSession(sessionOf([echo]).session)
      .prepare(chat.request());

    expect(request.messages).toHaveLength(3);
    expect(request.messages[2].content).toMatchObject([
      result,
      { text: expect.stringContaining("Re Stop") },
      { text: "Stop" },
    ]);
  });

  test.each(["claude-sonnet-4-6", "claude-opus-4-8", "claude-opus-5-5"])(
    "while a server tool is pending, nothing follows the results (%s)",
    async (model) => {
      const { api, chat } = connect("Messages", model);
      const { session, receipts } = sessionOf([...everyPosition(), ping()]);
      const tools = api.withToolSession(session);
      const use = (id) => ({ type: "tool_use", id, name: "ping", input: {} });
      const answer = async (content) => {
        const call = await tools.prepare(chat.request());
        chat.keep(await call.runTools({ content, stop_reason: "tool_use" }));
        return call.request.messages;
      };
      chat.history.push({ role: "user", content: "Go" });
      await answer([{ type: "server_tool_use", id: "s", name: "web_search", input: {} }, use("a")]);
      const found = { type: "web_search_tool_result", tool_use_id: "s", content: [] };
      const waiting = await answer([found, use("b")]);
      const later = await answer([text("Done.")]);

      expect(waiting.at(-1).content.map(({ type }) => type)).toEqual(["tool_result"]);
      expect(JSON.stringify(waiting)).toContain("LAST 1");
      expect(
        later.find(({ content }) => content[0].tool_use_id).content.map(({ type }) => type),
      ).toEqual(["tool_result"]);
      expect(JSON.stringify(later)).toContain("LAST 2");
      expect(receipts.map(({ recovery }) => recovery)).toEqual([null, null, null]);
    },
  );
});
