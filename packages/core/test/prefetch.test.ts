import { jest } from "@jest/globals";
import { createPromptContext, RequiredToolError, ToolSession } from "inject-prompt";
import { ctx, fail, injecting, memoryLogger, outcomes } from "./support.js";

const preparing = (name, prepare, members = {}) =>
  injecting(name, (_ctx, prepared) => prepared, { prepare, ...members });
const sessionOf = (tools, options = {}) =>
  new ToolSession({ tools, logger: memoryLogger(), ...options });
const atStep = (step) => createPromptContext({ input: "Hello", step });
const texts = ({ segments }) => segments.map(({ text }) => text);

test("every tool prepares at once, and each hook gets its own value on the first call", async () => {
  const started = [];
  let release;
  const both = new Promise((resolve) => (release = resolve));
  const waitForOther =
    (value) =>
    async ({ inputText }) => {
      if (started.push(value) === 2) release();
      await both;
      return `${value} ${inputText}`;
    };
  const result = await sessionOf([
    preparing("a", waitForOther("A")),
    preparing("b", waitForOther("B")),
  ]).collect("chat", ctx);
  expect(texts(result)).toEqual(["A Hello", "B Hello"]);
  expect(result.receipt[0].prepareMs).toEqual(expect.any(Number));
});

test("prepare runs once a turn, or on each call if the tool asks", async () => {
  const counter =
    (count = 0) =>
    () =>
      String(++count);
  const session = sessionOf([
    preparing("turn", counter()),
    preparing("call", counter(), { prepareEvery: "call" }),
  ]);
  const seen = [];
  for (const step of [0, 1, 2, 0])
    seen.push(texts(await session.collect("chat", atStep(step))).join());
  expect(seen).toEqual(["1,1", "1,2", "1,3", "2,4"]);
});

test("an inactive or silent tool does not prepare, and one that becomes active does", async () => {
  const prepare = jest.fn(() => "ready");
  const session = sessionOf([
    preparing("later", prepare),
    preparing("mute", prepare, { position: { chat: null, desk: "system_prompt" } }),
  ]);
  await session.collect("chat", atStep(0), { activeTools: ["mute"] });
  expect(prepare).not.toHaveBeenCalled();
  expect(texts(await session.collect("chat", atStep(1)))).toEqual(["ready"]);
});

describe("past the deadline", () => {
  function troubled(options = {}) {
    const late = {};
    const prepare = (_ctx, signal) =>
      new Promise((resolve, reject) => Object.assign(late, { signal, resolve, reject }));
    const tools = [
      injecting("quiet", () => null),
      preparing("throws", fail(new Error("boom"))),
      preparing("slow", prepare, { execute: () => "done" }),
    ];
    return { late, session: sessionOf(tools, { prepareTimeoutMs: 5, ...options }) };
  }

  test.each(["resolve", "reject"])("the signal fires, and a late %s is ignored", async (settle) => {
    const { late, session } = troubled();
    const expected = { quiet: "empty", throws: "failed", slow: "timed-out" };
    expect(outcomes(await session.collect("chat", atStep(0)))).toEqual(expected);
    expect(late.signal.reason.name).toBe("TimeoutError");
    late[settle]("too late");
    await new Promise(setImmediate);
    const next = await session.collect("chat", atStep(1));
    expect([outcomes(next), texts(next)]).toEqual([expected, []]);
  });

  test("a required tool fails the call, by name", async () => {
    const { session } = troubled({ policy: { slow: { required: true } } });
    const error = await session.collect("chat", ctx).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RequiredToolError);
    expect(error.message).toMatch(/"slow" is required.*timed-out.*5 ms/);
  });

  test("the tool is tried again once the model has called it", async () => {
    const { late, session } = troubled();
    await session.collect("chat", atStep(0));
    await session.call("slow", {});
    const next = session.collect("chat", atStep(1));
    late.resolve("in time");
    expect(texts(await next)).toEqual(["in time"]);
  });
});

test("an abort reaches prepare and the caller, and is no tool's failure", async () => {
  const logger = memoryLogger();
  const controller = new AbortController();
  let signal;
  const session = sessionOf(
    [preparing("a", (_ctx, given) => new Promise(() => (signal = given)))],
    { logger },
  );
  const collecting = session.collect("chat", ctx, { signal: controller.signal });
  controller.abort(new Error("stop"));
  await expect(collecting).rejects.toThrow("stop");
  expect([signal.aborted, logger.entries]).toEqual([true, []]);
});

test.each([0, -1, NaN, "5"])("a deadline of %p is refused", (prepareTimeoutMs) => {
  expect(() => sessionOf([], { prepareTimeoutMs })).toThrow(
    /prepareTimeoutMs must be a number above 0/,
  );
});
