import { createPromptContext } from "inject-prompt";
import { deepFreeze } from "./support.js";

const user = (text) => ({ role: "user", content: [{ type: "text", text }] });
const withInfo = (additionalInfo) =>
  createPromptContext({ input: "", additionalInfo }).additionalInfo;

test("only the input is required", () => {
  expect({ ...createPromptContext({ input: "Hi", now: 5 }) }).toEqual({
    input: { role: "user", content: "Hi" },
    inputText: "Hi",
    conversation: [],
    intermediate: [],
    additionalInfo: {},
    locale: "default",
    family: "chat",
    step: 0,
    now: 5,
  });
});

test("inputText is a message's text, and step counts this turn's replies", () => {
  const content = [
    { type: "text", text: "a" },
    { type: "image", image: "x" },
    { type: "text", text: "b" },
  ];
  const intermediate = ["assistant", "assistant", "tool", "assistant", "tool"].map((role) => ({
    role,
    content: "",
  }));
  const ctx = createPromptContext({ input: deepFreeze({ role: "user", content }), intermediate });
  expect([ctx.inputText, ctx.step]).toEqual(["a\nb", 2]);
});

test("nothing in it can be written, and the caller's objects stay writable", () => {
  const given = {
    input: user("now"),
    conversation: [user("before")],
    intermediate: [user("since")],
    additionalInfo: { list: [1], map: new Map([["k", { v: 1 }]]), set: new Set([1]) },
  };
  const ctx = createPromptContext(given);
  const writes = [
    () => (ctx.inputText = ""),
    () => (ctx.input.content[0].text = ""),
    () => ctx.conversation.pop(),
    () => (ctx.conversation[0].content[0].text = ""),
    () => delete ctx.intermediate[0].role,
    () => ctx.additionalInfo.list.push(2),
    () => ctx.additionalInfo.map.set("k", 2),
    () => (ctx.additionalInfo.map.get("k").v = 2),
    () => ctx.additionalInfo.set.clear(),
  ];
  for (const write of writes) expect(write).toThrow();
  const own = [
    given.input,
    given.conversation,
    given.conversation[0].content[0],
    given.additionalInfo.list,
  ];
  expect(own.filter(Object.isFrozen)).toEqual([]);
});

test("bytes, dates and URLs cannot be changed for the caller or the next reader", () => {
  const make = () => ({
    bytes: [Buffer.from([1])],
    date: new Date(0),
    url: new URL("https://example.com/a"),
  });
  const given = make();
  const info = withInfo(given);
  info.bytes[0].fill(9);
  info.date.setTime(9);
  info.url.pathname = "/b";
  expect(JSON.stringify([info, given])).toBe(JSON.stringify([make(), make()]));
});

test("a message is copied once, and again only when its owner changes it", () => {
  const conversation = [user("a"), user("b")];
  const read = () => createPromptContext({ input: "", conversation }).conversation;
  const first = read();
  conversation[1].content[0].text = "edited";
  const second = read();
  expect(second[0]).toBe(first[0]);
  expect([first[1], second[1]]).toEqual([user("b"), user("edited")]);
});

test("it can be cloned and serialized", () => {
  const ctx = createPromptContext({
    input: "Hi",
    conversation: [user("a")],
    additionalInfo: { a: [1] },
  });
  expect(JSON.stringify(structuredClone(ctx))).toBe(JSON.stringify(ctx));
});

describe("additionalInfo", () => {
  const nested = (depth) => Array.from({ length: depth }).reduce((next) => ({ next }), {});

  test("with a cycle is refused, with the path", () => {
    const team = { "first member": [{}] };
    team["first member"][0].team = team;
    expect(() => withInfo({ team })).toThrow(
      'additionalInfo.team["first member"][0].team refers back',
    );
  });

  test("may be 128 levels deep, and no more", () => {
    expect(withInfo(nested(128))).toEqual(nested(128));
    expect(() => withInfo(nested(100_000))).toThrow(
      /^additionalInfo\.next\.next.*more than 128 levels/,
    );
  });

  test("may share objects, which are copied once however many paths lead to them", () => {
    const info = withInfo(Array.from({ length: 100 }).reduce((half) => ({ a: half, b: half }), {}));
    expect(info.a).toBe(info.b);
  });

  test("keeps a __proto__ key as data", () => {
    const info = withInfo(JSON.parse('{"__proto__": {"admin": true}}'));
    expect([info.admin, Object.keys(info)]).toEqual([undefined, ["__proto__"]]);
  });
});

test.each([
  [{}, /input must be a string or a message/],
  [{ input: "", conversation: "a" }, /conversation must be an array/],
  [{ input: "", intermediate: [user("a"), null] }, /intermediate\[1\] must be a message/],
  [{ input: "", additionalInfo: new Map() }, /must be a plain object/],
])("bad options %# are explained", (options, message) => {
  expect(() => createPromptContext(options)).toThrow(message);
});
