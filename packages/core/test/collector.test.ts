import { spawnSync } from "node:child_process";
import { jest } from "@jest/globals";
import {
  BasePrompt,
  FStrPromptTemplate,
  NormalizePrompt,
  PromptCollector,
  ProtocolError,
} from "inject-prompt";
import { callable, collect, ctx, fail, injecting, memoryLogger, outcomes } from "./support.js";

const at = (chat, desk = null) => ({ position: { chat, desk } });

test("segments come in position order, then registration order", () => {
  const { segments, receipt } = collect([
    injecting("last", () => "L", at("after_intermediate_msg_prompt")),
    callable("plain", () => 1),
    injecting("b", () => "B"),
    injecting("a", () => "A"),
  ]);
  expect(segments).toEqual(
    [
      ["b", "system_msg_prompt", "B"],
      ["a", "system_msg_prompt", "A"],
      ["last", "after_intermediate_msg_prompt", "L"],
    ].map(([tool, position, text]) => ({ tool, position, text, parts: [{ type: "text", text }] })),
  );
  expect(receipt.map(({ tool }) => tool)).toEqual(["last", "b", "a"]);
  expect(receipt[1]).toEqual({
    tool: "b",
    position: "system_msg_prompt",
    outcome: "injected",
    chars: 1,
    tokens: 1,
    ms: expect.any(Number),
  });
});

test("collecting three times gives the same segments, and a change shows at once", () => {
  let text = "one";
  const collector = new PromptCollector([injecting("a", () => text)]);
  const texts = () => collector.collect("chat", ctx).segments.map((segment) => segment.text);
  expect([texts(), texts(), texts()]).toEqual([["one"], ["one"], ["one"]]);
  text = "two";
  expect(texts()).toEqual(["two"]);
  text = "";
  expect(texts()).toEqual([]);
});

test("the hook of an inactive or silent tool is never called", () => {
  const hook = jest.fn(() => "text");
  const tools = [
    injecting("on", () => "text"),
    injecting("off", hook),
    injecting("mute", hook, at(null, "system_prompt")),
  ];
  const result = new PromptCollector(tools).collect("chat", ctx, {
    activeTools: ["on", "mute", "a_hosts_own"],
  });
  expect(outcomes(result)).toEqual({ on: "injected", off: "inactive", mute: "silent" });
  expect(hook).not.toHaveBeenCalled();
});

test("the hook sees the family that is being collected", () => {
  const collector = new PromptCollector([
    injecting("a", ({ family, inputText }) => `${family} ${inputText}`),
  ]);
  expect(collector.collect("desk", ctx).segments).toMatchObject([
    { position: "system_prompt", text: "desk Hello" },
  ]);
});

test("when the middle of three hooks throws, the others inject and one ERROR names it", () => {
  const logger = memoryLogger();
  const tools = [
    injecting("a", () => "secret"),
    injecting("b", fail(new Error("boom"))),
    injecting("c", () => "C"),
  ];
  const result = collect(tools, { logger });
  expect(result.segments.map(({ tool }) => tool)).toEqual(["a", "c"]);
  expect(result.receipt[1]).toMatchObject({ outcome: "failed", error: "boom" });
  expect(logger.entries).toEqual([
    {
      level: "error",
      message: 'Tool "b" failed in formatPrompt: boom',
      tool: "b",
      error: "boom",
      stack: expect.stringContaining("boom"),
    },
  ]);
});

test("a prompt that fails to render degrades like a throw", () => {
  const template = new FStrPromptTemplate({ templates: { default: "{missing}" } });
  class Waits extends BasePrompt {
    async formatToString() {
      throw new Error("late");
    }
  }
  const result = collect([
    injecting("a", () => new NormalizePrompt({ template })),
    injecting("b", () => new Waits()),
  ]);
  expect(result.receipt).toMatchObject([
    { outcome: "failed", error: expect.stringContaining('"missing"') },
    { outcome: "failed", error: expect.stringContaining("synchronously") },
  ]);
});

test("a ProtocolError is not swallowed", () => {
  expect(() => collect([injecting("a", () => 7)])).toThrow(ProtocolError);
});

test("a hook that always fails is in every receipt, but seldom in the log", () => {
  const logger = memoryLogger();
  const collector = new PromptCollector([injecting("a", fail(new Error("boom")))], { logger });
  const rows = Array.from({ length: 150 }, () => collector.collect("chat", ctx).receipt[0]);
  expect(rows.filter(({ outcome }) => outcome === "failed")).toHaveLength(150);
  expect(logger.entries).toHaveLength(5);
  expect(logger.entries[4].message).toContain("100 in a row");
});

test("a slow hook is warned of once", () => {
  const logger = memoryLogger();
  const stall = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
  const collector = new PromptCollector([injecting("a", stall)], { logger });
  collector.collect("chat", ctx);
  collector.collect("chat", ctx);
  expect(logger.slow).toMatchObject([
    { level: "warn", tool: "a", message: expect.stringContaining("prepare") },
  ]);
});

test("the time that a warning takes is not charged to the next tool", () => {
  let now = 0;
  const clock = jest.spyOn(performance, "now").mockImplementation(() => now);
  const logger = { error() {}, warn: () => void (now += 1_000) };
  const tools = [injecting("slow", () => `${(now += 60)}`), injecting("quick", () => "text")];
  const { receipt } = new PromptCollector(tools, { logger }).collect("chat", ctx);
  clock.mockRestore();
  expect(receipt.map(({ ms }) => ms)).toEqual([60, 0]);
});

test("by default errors go to stderr as JSON, and nothing is left to keep the process alive", () => {
  const script = `
    import { ToolSession } from "inject-prompt";
    import { ctx, fail, injecting } from "./packages/core/test/support.ts";
    const tools = [
      injecting("a", fail(new Error("\\x1b[31mboom"))),
      injecting("b", () => "text", { prepare: async () => 1 }),
      injecting("c", () => Promise.reject(new Error("unhandled"))),
    ];
    const session = new ToolSession({ tools, prepareTimeoutMs: 3_600_000 });
    await session.collect("chat", ctx).catch((error) => console.log(error.name));`;
  const args = ["--import", "tsx", "--input-type=module", "--eval", script];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    timeout: 100_000,
  });
  expect([status, stdout]).toEqual([0, "ProtocolError\n"]);
  expect(stderr).not.toContain("\x1b");
  expect(JSON.parse(stderr)).toMatchObject({
    level: "error",
    tool: "a",
    stack: expect.stringContaining("boom"),
  });
});

test("bad arguments are explained", () => {
  const collector = new PromptCollector([]);
  expect(() => collector.collect("chats", ctx)).toThrow(/"chat" or "desk"/);
  expect(() => collector.collect("chat", { input: "a" })).toThrow(/createPromptContext/);
  expect(() => collector.collect("chat", ctx, { activeTools: "a" })).toThrow(/list of names/);
});
