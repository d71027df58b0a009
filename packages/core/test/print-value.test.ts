import { FStrPromptTemplate, JinjaPromptTemplate, ToolSession } from "inject-prompt";
import { callable } from "./support.js";

const inTemplate = (Template, source) => (value) =>
  new Template({ templates: { default: source } }).format({ value });

class Money {
  #cents = 250;
  get cents() {
    return this.#cents;
  }
}

const DAY = "2026-01-02T00:00:00.000Z";

/** Jinja writes a space after each comma and colon of a list or mapping. */
const compact = (text) => text.replace(/([,:]) (?=["[{\d]|null)/g, "$1");

describe.each([
  ["an f-string", inTemplate(FStrPromptTemplate, "{value}")],
  ["Jinja", (value) => compact(inTemplate(JinjaPromptTemplate, "{{ value }}")(value))],
])("%s", (_, print) => {
  test.each([
    ["a date", new Date(DAY), DAY],
    ["an invalid date", [new Date(NaN)], '["Invalid Date"]'],
    ["a URL", new URL("http://127.0.0.1/a"), "http://127.0.0.1/a"],
    ["a query", new URLSearchParams("a=1&a=2"), "a=1&a=2"],
    ["a pattern", /a+/g, "/a+/g"],
    ["a bigint", 2n ** 64n, "18446744073709551616"],
    ["null", null, "null"],
    ["a set", new Set(["nuts", 1n]), '["nuts","1"]'],
    ["a map", new Map([["due", new Date(DAY)]]), `{"due":"${DAY}"}`],
    ["a map with objects as keys", new Map([[{ id: 1 }, 2]]), '[[{"id":1},2]]'],
    ["a map whose keys print alike", new Map().set(1, "a").set("1", "b"), '[[1,"a"],["1","b"]]'],
    ["an error", new TypeError("no stock"), "TypeError: no stock"],
    ["an error in an object", { error: new Error("no stock") }, '{"error":"Error: no stock"}'],
    [
      "an error with details",
      Object.assign(new Error("failed", { cause: new Error("refused") }), { code: 7 }),
      '{"name":"Error","message":"failed","code":7,"cause":"Error: refused"}',
    ],
    ["numbers that JSON lacks", [NaN, -Infinity, null], '["NaN","-Infinity",null]'],
    ["bytes", { a: new Uint8Array([1, 2]), b: new ArrayBuffer(1) }, '{"a":[1,2],"b":[0]}'],
    ["headers", new Headers({ a: "1" }), '{"a":"1"}'],
    ["an instance with private fields", new Money(), '{"cents":250}'],
    ["an instance of its subclass", new (class extends Money {})(), '{"cents":250}'],
    ["inherited data", Object.create({ tags: ["a"] }), '{"tags":["a"]}'],
    ["a map's key that has no value", new Map([["a", undefined]]), '{"a":null}'],
    ["a promise", { later: Promise.resolve(1) }, '{"later":"[Promise]"}'],
    ["an empty object", {}, "{}"],
  ])("prints %s", (_, value, text) => expect(print(value)).toBe(text));

  test("prints what an iterator gives, and refuses an endless one", () => {
    expect(print(new Set(["a"]).values())).toBe('["a"]');
    function* endless() {
      for (;;) yield 1;
    }
    expect(() => print(endless())).toThrow(/more than 1000000 items/);
  });

  test("prints a value that occurs twice, and refuses a cycle", () => {
    const tags = new Set<unknown>(["a"]);
    expect(print([tags, tags])).toBe('[["a"],["a"]]');
    expect(() => print(tags.add(tags))).toThrow(/circular/);
  });
});

describe("a tool's result", () => {
  const resultOf = (execute) => new ToolSession({ tools: [callable("t", execute)] }).call("t", {});

  test.each([
    [new Date(DAY), DAY],
    [new URL("http://127.0.0.1/a"), "http://127.0.0.1/a"],
    [2n ** 64n, "18446744073709551616"],
    [null, "null"],
    [new Map([["tags", new Set([1n])]]), '{"tags":["1"]}'],
    [{ error: new Error("no stock") }, '{"error":"Error: no stock"}'],
  ])("prints value %# by the same rule", async (value, text) => {
    expect(await resultOf(() => value)).toEqual({ text, isError: false });
  });

  test("is the last value of a generator", async () => {
    async function* progress() {
      yield "Started.";
      yield { done: await Promise.resolve(true) };
    }
    function* returning() {
      yield "Started.";
      return "Done.";
    }
    expect((await resultOf(progress)).text).toBe('{"done":true}');
    expect((await resultOf(returning)).text).toBe("Done.");
  });

  test("is the last value of an async iterable, unless that has data of its own", async () => {
    const iterable = {
      async *[Symbol.asyncIterator]() {
        yield* ["Started.", "Done."];
      },
    };
    expect((await resultOf(() => iterable)).text).toBe("Done.");
    expect((await resultOf(() => ({ ...iterable, page: [1] }))).text).toBe('{"page":[1]}');
  });

  test("is the error of a generator that fails part of the way", async () => {
    async function* failing() {
      yield "Started.";
      throw new Error("Disk full.");
    }
    expect(await resultOf(failing)).toEqual({ text: "Error: Disk full.", isError: true });
  });
});
