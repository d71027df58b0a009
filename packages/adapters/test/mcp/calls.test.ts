import { getEventListeners } from "node:events";
import { fail } from "../../../core/test/support.js";
import { CLIENTS, delivered, hanging, listed, offering, open, saying, serve } from "./support.js";

describe.each(CLIENTS)("a call, through $sdk", (kind) => {
  async function tool(handler, options) {
    const inputSchema = { type: "object", properties: { count: { type: "integer" } } };
    const served = await serve(kind, offering([listed("run", { inputSchema })], handler));
    const { session } = await open(served.client, options);
    return { ...served, call: (args = {}, more = {}) => session.call("run", args, more) };
  }

  test("sends valid arguments as they are, and no others", async () => {
    const { call, asked } = await tool();
    await call({ count: 2 });
    expect(await call({ count: "two" })).toEqual({
      text: expect.stringContaining("arguments.count"),
      isError: true,
    });
    expect(asked("tools/call").map((request) => request.arguments)).toEqual([{ count: 2 }]);
  });

  test("gives every kind of content as text", async () => {
    const content = [
      { type: "text", text: "Found {two}." },
      { type: "image", data: btoa("12345"), mimeType: "image/png" },
      { type: "audio", data: btoa("123"), mimeType: "audio/wav" },
      { type: "resource", resource: { uri: "notes://a", text: "Alpha" } },
      { type: "resource", resource: { uri: "notes://b", blob: btoa("Beta") } },
      { type: "resource_link", uri: "notes://c", name: "C", description: "Gamma" },
    ];
    const { call } = await tool(() => ({ content }));
    expect((await call()).text.split("\n")).toEqual([
      "Found {two}.",
      "[5 bytes of image/png, not shown]",
      "[3 bytes of audio/wav, not shown]",
      "Resource notes://a:",
      "Alpha",
      "Resource notes://b:",
      "Beta",
      "Link to resource notes://c (C): Gamma",
    ]);
  });

  test.each([
    ["", { a: 1 }, '{"a":1}'],
    ["One row.", { a: 1 }, 'One row.\n{"a":1}'],
    ['{ "b": 2, "a": 1 }', { a: 1, b: 2 }, '{ "b": 2, "a": 1 }'],
    ["done", { result: "done" }, "done"],
  ])("gives structured content once, beside %j", async (text, structuredContent, expected) => {
    const { call } = await tool(() => ({ ...saying(text), structuredContent }));
    expect((await call()).text).toBe(expected);
  });

  test.each([
    ["an error result", () => ({ ...saying("Disk full."), isError: true }), /^Error: Disk full.$/],
    ["an empty error result", () => ({ content: [], isError: true }), /gave no reason/],
    ["a protocol error", fail(new Error("Oops")), /"notes" failed to run "run": .*Oops/],
  ])("turns %s into an error for the model", async (_what, handler, text) => {
    const { call } = await tool(handler);
    expect(await call()).toEqual({ text: expect.stringMatching(text), isError: true });
  });

  test("that is too slow is an error for the model, and is cancelled", async () => {
    const slow = hanging();
    const { call } = await tool(slow.handler, { timeoutMs: 100 });
    expect(await call()).toEqual({
      text: expect.stringMatching(/"notes" failed to run "run": .* 100 ms \(timeoutMs\)/),
      isError: true,
    });
    await slow.cancelled;
  });

  test("has no deadline if timeoutMs is Infinity", async () => {
    const late = () => new Promise((resolve) => setTimeout(resolve, 20, saying("Late.")));
    const { call } = await tool(late, { timeoutMs: Infinity });
    expect((await call()).text).toBe("Late.");
  });

  test("that is aborted rejects with the reason, and is cancelled", async () => {
    const slow = hanging();
    const { call } = await tool(slow.handler);
    const run = new AbortController();
    const result = call({}, { signal: run.signal });
    await slow.started;
    run.abort(new Error("Stopped."));
    await expect(result).rejects.toBe(run.signal.reason);
    await slow.cancelled;
  });

  test("leaves no listener on the run's signal", async () => {
    const { signal } = new AbortController();
    await (await tool()).call({}, { signal });
    await delivered();
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });
});
