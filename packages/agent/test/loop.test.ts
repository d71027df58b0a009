import { jest } from "@jest/globals";
import { ProtocolError } from "inject-prompt";
import { Agent, ChatLLM, SessionBusyError, StepLimitError } from "inject-prompt/agent";
import { scriptedModel } from "inject-prompt/testing";
import { z } from "zod";
import { callable, fail, injecting } from "../../core/test/support.js";
import { calling, chatSession, eventsOf, lines } from "./support.js";

const look = () => callable("look", () => "seen");

test("bad arguments, an unknown tool and a tool's error go back to the model", async () => {
  const tools = [
    callable("add", () => 1, { paramsSchema: z.object({ n: z.number() }) }),
    callable("bomb", fail(new Error("boom"))),
  ];
  const toolCalls = [
    { name: "add", input: { n: "1" } },
    { name: "a d d", input: {} },
    { name: "bomb", input: {} },
  ];
  const { model, session } = await chatSession([{ toolCalls }, "Sorry."], tools);
  expect(await session.run("Go")).toMatchObject({ text: "Sorry.", steps: 2 });
  expect(model.requests[1].prompt.at(-1).content.map(({ output }) => output)).toEqual([
    { type: "error-text", value: expect.stringContaining("arguments.n") },
    { type: "error-text", value: expect.stringContaining('no tool "a d d". Did you mean "add"?') },
    { type: "error-text", value: "Error: boom" },
  ]);
});

test("a ProtocolError reaches the caller", async () => {
  const { session } = await chatSession([], [injecting("a", () => 7)]);
  await expect(session.run("Go")).rejects.toThrow(ProtocolError);
});

test("the step limit stops the run, keeps its steps, and lets the session go on", async () => {
  const { session } = await chatSession([calling("look"), calling("look"), "Done."], [look()], {
    maxSteps: 2,
  });
  await expect(session.run("Go")).rejects.toThrow(StepLimitError);
  await session.run("Go on");
  expect(session.history.map(({ role }) => role).join(" ")).toBe(
    "user assistant tool assistant tool assistant user assistant",
  );
});

test("a signal that has already fired stops the run before any call", async () => {
  const { model, session } = await chatSession(["Hi."]);
  await expect(session.run("Go", { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow(
    "stop",
  );
  expect([model.requests, session.history]).toEqual([[], []]);
});

test("an inactive tool is not offered, asked for its segment, or run", async () => {
  const [hook, execute] = [jest.fn(() => "Secret."), jest.fn()];
  const activeTools = ({ step }) => (step < 2 ? ["look"] : undefined);
  const { model, session } = await chatSession(
    [calling("admin"), calling("look"), "Done."],
    [look(), injecting("admin", hook, { execute })],
    { activeTools },
  );
  await session.run("Go");
  expect(model.requests.map(({ tools }) => tools.map(({ name }) => name).join())).toEqual([
    "look",
    "look",
    "look,admin",
  ]);
  expect([hook.mock.calls.length, execute.mock.calls.length]).toEqual([1, 0]);
});

test("a session refuses a second run, and a save, while it is running", async () => {
  const { session } = await chatSession(["Hi.", "Again."]);
  const first = session.run("One");
  expect(() => session.save()).toThrow(SessionBusyError);
  await expect(session.run("Two")).rejects.toThrow(SessionBusyError);
  await first;
  await session.run("Three");
  expect(lines(session.history)).toEqual([
    "user: One",
    "assistant: Hi.",
    "user: Three",
    "assistant: Again.",
  ]);
});

test("each session gets its own tools from init, and one instance for all is refused", async () => {
  const model = scriptedModel(["Hi.", "Hi."]);
  const llm = new ChatLLM({ model });
  const agent = new Agent({ llm, tools: async (user) => [injecting("who", () => user)] });
  for (const user of ["first", "second"]) await (await agent.createSession(user)).run("Hello");
  expect(model.requests.map(({ prompt }) => prompt[0].content)).toEqual(["first", "second"]);

  const tools = [injecting("who", () => "all")];
  const careless = new Agent({ llm, tools: () => tools });
  await careless.createSession();
  await expect(careless.createSession()).rejects.toThrow(/another session/);
});

test("the history cannot be written, and an empty reply does not leave a hole in it", async () => {
  const { session } = await chatSession([""]);
  expect((await session.run("Hello")).text).toBe("");
  expect(session.history.map(({ role }) => role)).toEqual(["user", "assistant"]);
  expect(() => (session.history[0].content = "")).toThrow();
  expect(() => session.history.pop()).toThrow();
});

describe("streaming", () => {
  const replies = [{ text: "Let me look.", ...calling("look", { at: 1 }) }, "It is here."];

  test("gives text, calls and results in order, and the same history as run", async () => {
    const [streamed, plain] = [
      await chatSession(replies, [look()]),
      await chatSession(replies, [look()]),
    ];
    const events = await eventsOf(streamed.session.stream("Go"));
    const result = await plain.session.run("Go");
    expect(events.filter(({ type }) => type !== "text")).toMatchObject([
      { type: "tool-call", toolName: "look", input: { at: 1 } },
      { type: "tool-result", toolName: "look", text: "seen", isError: false },
      { type: "finish", ...result },
    ]);
    expect(events.map((event) => (event.type === "text" ? event.text : "|")).join("")).toBe(
      "Let me look.||It is here.|",
    );
    expect(lines(streamed.session.history)).toEqual(lines(plain.session.history));
  });

  test("that is left early runs no more tools, and leaves a valid history", async () => {
    const execute = jest.fn();
    const { session } = await chatSession(replies, [callable("look", execute)]);
    for await (const { type } of session.stream("Go")) if (type === "tool-call") break;
    await session.run("Again");
    expect(execute).not.toHaveBeenCalled();
    expect(session.history.map(({ role }) => role).join(" ")).toBe(
      "user assistant tool assistant user assistant",
    );
  });
});

describe("mistakes are explained:", () => {
  const model = scriptedModel([]);
  const llm = new ChatLLM({ model });
  const run = async (input, options = {}) =>
    (await chatSession([], [look()], options)).session.run(input);

  test.each([
    [() => new Agent({ llm: model }), /must be a ChatLLM or a DeskLLM/],
    [() => new Agent({ llm, tools: [look()] }), /tools must be a function/],
    [() => new Agent({ llm, maxSteps: 0 }), /maxSteps must be/],
    [() => new ChatLLM({ model: () => "" }), /AI SDK language model/],
    [() => new ChatLLM({ model, delivery: "apend" }), /Did you mean "append"/],
    [() => run(" "), /input is empty/],
    [() => run({ role: "system", content: "a" }), /role must be "user"/],
    [() => run("a", { activeTools: () => ["lok"] }), /Did you mean "look"/],
    [() => run("a", { history: [{ role: "human", content: "a" }] }), /history\[0\]\.role/],
    [() => run("a", { llm: { system: async () => "a" } }), /synchronous function/],
  ])("%# %p", (action, message) => expect((async () => action())()).rejects.toThrow(message));
});
