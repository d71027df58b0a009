import { jest } from "@jest/globals";
import { withToolSession as forAnthropic } from "inject-prompt/anthropic";
import { withToolSession as forOpenAI } from "inject-prompt/openai";
import { callable, injecting } from "../../../core/test/support.js";
import { StrictServer } from "../../../../test/providers/server/strict-server.js";
import { blocksOf } from "../../../../test/providers/server/transcript.js";
import { at, sessionOf } from "../conformance/host.js";
import { APIS, loop } from "./apis.js";

const resultsIn = (request) =>
  blocksOf(request)
    .filter(({ type }) => type === "result")
    .map(({ text }) => text);

function open(name, sessionTools, script, { own = [], ...options } = {}) {
  const api = APIS[name];
  const server = new StrictServer(api.wire, []);
  server.script = script;
  const chat = loop(api, { fetch: server.fetch, model: "any", tools: () => own.map(api.tool) });
  const tools = api.withToolSession(sessionOf(sessionTools).session, options);
  return { api, server, chat, tools };
}

describe.each(Object.keys(APIS))("%s", (name) => {
  const PAY_AND_PING = [{ calls: ["ping", "pay"] }];
  function paying(options?, script = PAY_AND_PING) {
    const [pay, ping] = [jest.fn(() => "paid"), jest.fn(() => "pong")];
    const tools = [callable("pay", pay, { needsApproval: true }), callable("ping", ping)];
    return { pay, ping, ...open(name, tools, [...script], options) };
  }

  test.each([
    [true, "paid"],
    [false, "Error: the call was not approved, so it did not run."],
    ["yes", "Error: the call was not approved, so it did not run."],
  ])("approve decides at once (%s)", async (decision, result) => {
    const approve = jest.fn(async () => decision);
    const { chat, tools, server } = paying({ approve });

    expect(await chat.turn(tools, "Go")).toBe("Done.");
    expect(approve.mock.calls).toEqual([
      [{ toolCallId: expect.any(String), toolName: "pay", input: {} }],
    ]);
    expect(resultsIn(server.last)).toEqual(["pong", result]);
  });

  test("no call of a paused reply runs until each has a decision, and none runs twice", async () => {
    const { chat, tools, server, pay, ping } = paying({}, [{ calls: ["ping", "pay", "pay"] }]);
    expect(await chat.turn(tools, "Go")).toBeNull();
    const [first, second] = chat.rounds[0].pending.map(({ toolCallId }) => toolCallId);

    const partly = await tools.resume(chat.request(), { decisions: { [first]: true } });
    expect(partly).toMatchObject({ messages: [], pending: [{ toolCallId: second }] });
    await expect(tools.prepare(chat.request())).rejects.toThrow("first call resume");
    expect([pay.mock.calls, ping.mock.calls]).toEqual([[], []]);

    const decisions = { [first]: true, [second]: false };
    chat.keep(await tools.resume(chat.request(), { decisions }));
    await expect(tools.resume(chat.request(), { decisions })).rejects.toThrow("nothing to resume");
    await chat.finish(tools);
    expect(resultsIn(server.last)).toEqual([
      "pong",
      "paid",
      expect.stringContaining("not approved"),
    ]);
    expect(pay).toHaveBeenCalledTimes(1);
  });

  test("a decision needs a call that waits, and is true or false", async () => {
    const { chat, tools, pay } = paying();
    await chat.turn(tools, "Go");
    const [{ toolCallId }] = chat.rounds[0].pending;
    const resume = (decisions) => tools.resume(chat.request(), { decisions });

    await expect(resume({ other: true })).rejects.toThrow("not a call that waits");
    await expect(resume({ [toolCallId]: "false" })).rejects.toThrow("must be true or false");
    expect(pay).not.toHaveBeenCalled();
  });

  test("a call to an own tool with no function is handed back, and an unknown one is an error", async () => {
    const hidden = jest.fn();
    const script = [{ calls: [["weather", '{"city":"Oslo"}'], "hidden", "constructor", "ping"] }];
    const { chat, tools } = open(name, [callable("ping", () => "pong")], script, {
      own: ["weather"],
      tools: { hidden },
    });
    chat.history.push({ role: "user", content: "Go" });
    const { otherCalls, results, continues } = await chat.step(tools);

    expect(otherCalls).toMatchObject([{ toolName: "weather", input: { city: "Oslo" } }]);
    expect(results.map(({ output }) => output)).toEqual([
      expect.stringContaining('no tool "hidden"'),
      expect.stringContaining('no tool "constructor"'),
      "pong",
    ]);
    expect([continues, hidden.mock.calls]).toEqual([true, []]);
  });

  test("an own tool's value is printed, and its changes to the input do not reach the history", async () => {
    const tags = (input) => ((input.city = "Rome"), new Set(["sunny"]));
    const script = [{ calls: [["tags", '{"city":"Oslo"}'], "quiet"] }];
    const { chat, tools, server } = open(name, [], script, {
      own: ["tags", "quiet"],
      tools: { tags, quiet() {} },
    });
    await chat.turn(tools, "Go");

    expect(resultsIn(server.last)).toEqual(['["sunny"]', "(no output)"]);
    expect(server.bodies[1]).not.toContain("Rome");
  });

  test("after an abort, the history shows the call that had finished", async () => {
    const run = new AbortController();
    const hang = () => new Promise(() => setTimeout(() => run.abort()));
    const both = [callable("pay", () => "paid"), callable("slow", hang)];
    const { chat, tools, server } = open(name, both, [{ calls: ["pay", "slow"] }]);

    await expect(chat.turn(tools, "Go", run.signal)).rejects.toThrow(/abort/);
    await chat.turn(tools, "Go on");
    expect(resultsIn(server.last)).toEqual(["paid", expect.stringContaining("aborted")]);
  });

  test("a stream is refused as a reply, and so are a second reply and a request that was sent", async () => {
    const { api, chat, tools, server, ping } = paying({}, [{ calls: ["ping"] }]);
    chat.history.push({ role: "user", content: "Go" });
    const call = await tools.prepare(chat.request());
    const reply = await api.send({ fetch: server.fetch }, call.request);

    await expect(call.runTools((async function* () {})())).rejects.toThrow(".stream().final");
    await call.runTools(reply);
    await expect(call.runTools(reply)).rejects.toThrow("Call prepare once for each request");
    await expect(tools.prepare(call.request)).rejects.toThrow('Two tools are named "pay"');
    await expect(tools.prepare(chat.request(), { turn: 1 })).rejects.toThrow("must be an object");
    await expect(tools.prepare(chat.history)).rejects.toThrow("The request must be the object");
    expect(ping).toHaveBeenCalledTimes(1);
  });

  test("with every tool off, the request has no settings for tools", async () => {
    const { chat, tools } = paying({ activeTools: [] });
    const { request } = await tools.prepare({ ...chat.request(), tool_choice: "auto" });

    expect(Object.keys(request).filter((key) => key.includes("tool"))).toEqual([]);
  });
});

test.each(["Chat Completions", "Responses"])(
  "%s: unreadable arguments give an error, and do not break later requests",
  async (name) => {
    const ping = jest.fn(() => "pong");
    const calls = ['{"a":', "[1]", ""].map((json) => ["ping", json]);
    const { chat, tools, server } = open(name, [callable("ping", ping)], [{ calls }]);

    expect(await chat.turn(tools, "Go")).toBe("Done.");
    const error = "Error: the arguments are not a JSON object, so the call did not run.";
    expect(resultsIn(server.last)).toEqual([error, error, "pong"]);
    expect(ping).toHaveBeenCalledTimes(1);
  },
);

const messages = [{ role: "user", content: "Go" }];
const called = { name: "erase", arguments: "{}" };

async function answer(withToolSession, request, reply, options?) {
  const erase = jest.fn(() => "erased");
  const { session } = sessionOf([callable("erase", erase)]);
  const call = await withToolSession(session, options).prepare({ model: "any", ...request });
  return { erase, ...(await call.runTools(reply)) };
}

test.each([
  [
    "max_tokens",
    forAnthropic,
    { messages },
    { stop_reason: "max_tokens", content: [{ type: "tool_use", id: "a", ...called, input: {} }] },
  ],
  [
    "length",
    forOpenAI,
    { messages },
    { choices: [{ finish_reason: "length", message: { tool_calls: [{ function: called }] } }] },
  ],
  [
    "max_output_tokens",
    forOpenAI,
    { input: "Go" },
    {
      status: "incomplete",
      incomplete_details: { reason: "max_output_tokens" },
      output: [{ type: "function_call", call_id: "a", ...called }],
    },
  ],
])("a reply that was cut by %s runs no call", async (reason, withToolSession, request, reply) => {
  const { erase, results } = await answer(withToolSession, request, reply);

  expect(erase).not.toHaveBeenCalled();
  expect(results).toMatchObject([{ isError: true, output: expect.stringContaining(reason) }]);
});

test("Claude's paused turn goes on, and its empty reply is not stored", async () => {
  const content = [{ type: "server_tool_use", id: "s", name: "web_search", input: {} }];
  const paused = await answer(forAnthropic, { messages }, { content, stop_reason: "pause_turn" });
  const empty = await answer(forAnthropic, { messages }, { content: [], stop_reason: "end_turn" });

  expect(paused).toMatchObject({ messages: [{ content }], otherCalls: [], continues: true });
  expect(empty).toMatchObject({ messages: [], continues: false });
});

test("a built-in tool's call is handed back, unless the server has answered it", async () => {
  const output = [
    { type: "shell_call", call_id: "hosted", action: {} },
    { type: "shell_call_output", call_id: "hosted", output: [] },
    { type: "function_call", call_id: "a", ...called },
    { type: "apply_patch_call", call_id: "b", operation: { path: "x" } },
  ];
  const round = await answer(forOpenAI, { input: "Go" }, { output });
  expect(round.results).toMatchObject([{ output: "erased" }]);
  expect(round.otherCalls).toEqual([
    { toolCallId: "b", toolName: "apply_patch_call", input: { path: "x" } },
  ]);

  const closed = { type: "apply_patch_call_output", call_id: "b", status: "completed" };
  const hint = injecting("hint", () => "Hi.", at("after_intermediate_msg_prompt"));
  const input = [...messages, ...round.messages, closed];
  const { request } = await forOpenAI(sessionOf([hint]).session).prepare({ model: "any", input });
  expect(request.input.slice(-2)).toEqual([
    closed,
    { role: "user", content: expect.stringContaining("Hi.") },
  ]);
});

test("a call that comes before a hosted tool's output in the same reply is answered", async () => {
  const output = [
    { type: "function_call", call_id: "a", ...called },
    { type: "shell_call", call_id: "hosted", action: {} },
    { type: "shell_call_output", call_id: "hosted", output: [] },
    { type: "message", role: "assistant", content: [] },
  ];

  expect(await answer(forOpenAI, { input: "Go" }, { output })).toMatchObject({
    results: [{ output: "erased" }],
    otherCalls: [],
  });
});

test("when the server keeps the history, a round has only the results", async () => {
  const output = [{ type: "function_call", call_id: "a", ...called }];
  const request = { input: "Go", conversation: "conv_1" };
  const round = await answer(forOpenAI, request, { output }, { allowServerHistory: true });

  expect(round.messages).toEqual([
    { type: "function_call_output", call_id: "a", output: "erased" },
  ]);
});

test("a hook reads each result's tool name, though a server uses one id in every reply", async () => {
  const hook = jest.fn(() => null);
  const exchange = (name) => [
    { role: "assistant", tool_calls: [{ id: "0", function: { name, arguments: "{}" } }] },
    { role: "tool", tool_call_id: "0", content: name },
  ];
  const history = [...messages, ...exchange("first"), ...exchange("second")];
  const tools = forOpenAI(sessionOf([injecting("reader", hook)]).session);
  const { request } = await tools.prepare({ model: "any", messages: history });

  const names = hook.mock.lastCall[0].intermediate.map(({ content }) => content[0].toolName);
  expect(names).toEqual(["first", "first", "second", "second"]);
  expect(request.messages).toStrictEqual(history);
});

test.each([
  [{ tools: [{ name: "weather" }] }, "Their definitions go in the request's tools"],
  [{ tools: { weather: {} } }, "tools must be functions by name"],
  [{ approve: true }, "approve must be a function"],
])("the options %j are refused", (options, message) => {
  expect(() => forAnthropic(sessionOf([]).session, options)).toThrow(message);
});
