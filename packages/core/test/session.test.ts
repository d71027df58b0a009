import { createPromptContext, SnapshotError, ToolSession } from "inject-prompt";
import { z } from "zod";
import { callable, fail, injecting, memoryLogger } from "./support.js";

const sessionOf = (...tools) => new ToolSession({ tools, logger: memoryLogger() });

describe("ownership", () => {
  test("a second session cannot claim an injecting instance", () => {
    const tool = injecting("notes", () => "private");
    sessionOf(tool);
    expect(() => sessionOf(tool)).toThrow(/"notes".*another session.*shared = true/);
  });

  test("shared tools, and those that do not inject, may be in many", () => {
    const tools = [injecting("zone", () => "UTC", { shared: true }), callable("add", () => 1)];
    sessionOf(...tools);
    expect(sessionOf(...tools).tools).toEqual(tools);
  });

  test("a session that is refused claims nothing", () => {
    const [free, taken] = [injecting("free", () => "a"), injecting("taken", () => "b")];
    sessionOf(taken);
    expect(() => sessionOf(free, taken)).toThrow(/"taken"/);
    expect(sessionOf(free).tools).toEqual([free]);
  });
});

describe("call", () => {
  const resultOf = (execute) => sessionOf(callable("tool", execute)).call("tool", {});

  test.each([
    ["text", "text"],
    [{ a: [1n], b: new Set([2]), c: new Map([["k", 3]]) }, '{"a":["1"],"b":[2],"c":{"k":3}}'],
    [0, "0"],
    [undefined, "(no output)"],
    [" ", "(no output)"],
    ["half \ud83d", "half \ufffd"],
  ])("gives result %# as text", async (value, text) => {
    expect(await resultOf(async () => value)).toEqual({ text, isError: false });
  });

  test("turns errors, bad arguments and unknown names into results", async () => {
    const search = callable("search", fail(new Error("boom")), {
      paramsSchema: z.object({ q: z.string() }),
    });
    const session = sessionOf(
      search,
      injecting("hint", () => "text"),
    );
    const results = [
      await session.call("search", { q: "a" }),
      await session.call("search", {}),
      await session.call("serch", {}),
      await session.call("hint", {}),
    ];
    expect(results.map(({ isError }) => isError)).toEqual([true, true, true, true]);
    expect(results.map(({ text }) => text)).toEqual([
      "Error: boom",
      expect.stringContaining("arguments.q"),
      'Error: there is no tool "serch". Did you mean "search"? The tools are: search.',
      'Error: there is no tool "hint". The tools are: search.',
    ]);
  });

  test("gives execute the latest call's context, read-only", async () => {
    let seen;
    const session = sessionOf(callable("tool", (_args, toolCtx) => void (seen = toolCtx)));
    const intermediate = [{ role: "assistant", content: "Looking." }];
    await session.collect(
      "chat",
      createPromptContext({ input: "a", intermediate, additionalInfo: { id: 7 } }),
    );
    await session.call("tool", {}, { toolCallId: "call_1" });
    expect({ ...seen }).toMatchObject({
      toolCallId: "call_1",
      additionalInfo: { id: 7 },
      intermediate,
    });
    expect(() => seen.intermediate.pop()).toThrow();
  });

  test("puts a note after the result, fenced and labelled", async () => {
    const { text } = await resultOf(
      (_args, { appendNote }) => (appendNote("It is stale."), "done"),
    );
    expect(text).toMatch(/^done\n\n<(context-\w+) tool="tool" kind="note">\nIt is stale.\n<\/\1>$/);
  });

  test("rejects on abort, even if the tool ignores its signal", async () => {
    const controller = new AbortController();
    const stuck = callable("stuck", () => new Promise(() => controller.abort(new Error("stop"))));
    await expect(sessionOf(stuck).call("stuck", {}, { signal: controller.signal })).rejects.toThrow(
      "stop",
    );
  });
});

describe("save and restore", () => {
  const stateful = (state?, members = {}) =>
    callable("notes", () => state, {
      saveState: () => state,
      restoreState: (saved) => (state = saved),
      ...members,
    });

  test("carry the id and each tool's opt-in state through JSON", async () => {
    const first = sessionOf(
      stateful({ seen: ["a"] }),
      callable("plain", () => 1),
    );
    const second = sessionOf(stateful()).restore(JSON.parse(JSON.stringify(first.save())));
    expect(second.id).toBe(first.id);
    expect((await second.call("notes", {})).text).toBe('{"seen":["a"]}');
  });

  test("keep the state of a tool that is missing, and say so", () => {
    const logger = memoryLogger();
    const saved = sessionOf(stateful([1])).save();
    expect(new ToolSession({ tools: [], logger }).restore(saved).save()).toEqual(saved);
    expect(logger.entries).toMatchObject([{ level: "warn", tool: "notes" }]);
  });

  test("leave a shared tool alone", async () => {
    const session = sessionOf(stateful("everyone's", { shared: true })).restore(
      sessionOf(stateful("mine")).save(),
    );
    expect((await session.call("notes", {})).text).toBe("everyone's");
  });

  test.each([
    [{ seen: new Map() }, "notes.saveState().seen is a Map"],
    [[new Date(0)], "notes.saveState()[0] is a Date"],
    [{ score: NaN }, "score is NaN"],
    [Promise.resolve(), "is a Promise"],
  ])("refuse state %# that JSON would lose", (state, message) => {
    expect(() => sessionOf(stateful(state)).save()).toThrow(message);
  });

  test("name the tool that refuses its state", () => {
    const picky = sessionOf(stateful(0, { restoreState: fail(new Error("too old")) }));
    const restore = () => picky.restore(sessionOf(stateful(1)).save());
    expect(restore).toThrow(SnapshotError);
    expect(restore).toThrow('Tool "notes" refused its saved state: too old');
  });
});
