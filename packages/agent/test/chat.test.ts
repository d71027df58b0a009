import fc from "fast-check";
import { FStrPromptTemplate, NormalizePrompt } from "inject-prompt";
import { callable, deepFreeze, injecting } from "../../core/test/support.js";
import { at, calling, chatSession, lines } from "./support.js";

const POSITIONS = [
  "system_msg_prompt",
  "before_input_msg_prompt",
  "after_input_msg_prompt",
  "after_intermediate_msg_prompt",
];

/** Registered last position first, so that only the positions can explain the order. */
const fourTools = () =>
  POSITIONS.map((position, index) =>
    injecting(`t${index}`, () => `T${index}`, at(position)),
  ).reverse();

test("the five positions come in order, the application's prompt first in each", async () => {
  const llm = {
    system: "System.",
    beforeInput: "Before.",
    reformatInput: ({ inputText }) => `Question: ${inputText}`,
    afterInput: "After.",
    afterIntermediate: ({ step }) => `Step ${step}.`,
  };
  const { model, session } = await chatSession(
    ["Hi.", calling("look"), "Done."],
    [...fourTools(), callable("look", () => "seen")],
    { llm },
  );
  await session.run("Hello");
  await session.run("Why?");
  expect(lines(model.requests[2].prompt)).toEqual([
    "system: System.\n\nT0",
    "user: Hello",
    "assistant: Hi.",
    "user: [app: Before.]\n\n[t1: T1]\n\nQuestion: Why?\n\n[app: After.]\n\n[t2: T2]",
    "assistant: (look)",
    "tool: seen\n\n[app: Step 1.]\n\n[t3: T3]",
  ]);
  expect(lines(session.history)).toEqual([
    "user: Hello",
    "assistant: Hi.",
    "user: Why?",
    "assistant: (look)",
    "tool: seen",
    "assistant: Done.",
  ]);
});

test("any text that a hook returns arrives exactly so", async () => {
  const property = fc.asyncProperty(fc.string({ unit: "binary", minLength: 1 }), async (text) => {
    fc.pre(text.trim() !== "");
    const { model, session } = await chatSession(
      ["Hi."],
      [injecting("a", () => text), injecting("b", () => text, at(POSITIONS[2]))],
    );
    await session.run("Hello");
    const [system, user] = model.requests[0].prompt;
    expect(system.content).toBe(text);
    expect(user.content[0].text).toContain(`>\n${text}\n</`);
  });
  await fc.assert(property, { seed: 2, numRuns: 50, examples: [['${a} {b} {{c}} } {"d":1}']] });
});

test("the same request built three times is identical, with one copy of each segment", async () => {
  const refusal = new Error("Refused.");
  const { model, session } = await chatSession([refusal, refusal, "Hi."], fourTools());
  await expect(session.run("Hello")).rejects.toThrow("Refused.");
  await expect(session.run("Hello")).rejects.toThrow("Refused.");
  await session.run("Hello");
  const [first, ...others] = model.requests.map(({ prompt }) => prompt);
  expect(others).toEqual([first, first]);
  expect(lines(first)).toEqual(["system: T0", "user: [t1: T1]\n\nHello\n\n[t2: T2]\n\n[t3: T3]"]);
});

test.each(["portable", "anthropic", "openai"])(
  "under %s placement, a frozen history and a text-and-image input stay intact",
  async (placement) => {
    const earlier = () => [
      { role: "user", content: "Hello" },
      { role: "assistant", content: "Hi." },
    ];
    const content = [
      { type: "text", text: "What is this?" },
      { type: "image", image: "iVBORw0KGgo=", mediaType: "image/png" },
    ];
    const input = deepFreeze({ role: "user", content });
    const { model, session } = await chatSession(["A logo."], fourTools(), {
      history: deepFreeze(earlier()),
      llm: { placement },
    });
    await session.run(input);

    expect(session.history.slice(0, 3)).toEqual([...earlier(), input]);
    expect(lines(model.requests[0].prompt).join(" ")).toMatch(
      /T0.*Hello.*T1.*What is this\? \| \(file\).*T2.*T3/s,
    );
    const sent = model.requests[0].prompt.findLast(({ role }) => role === "user").content;
    expect(sent.find(({ type }) => type === "file")).toMatchObject({
      data: "iVBORw0KGgo=",
      mediaType: "image/png",
    });
  },
);

test("what execute stores is in the very next call, and prepare's value in the first", async () => {
  let hits = "";
  const search = injecting("search", (_ctx, guess) => hits || guess, {
    prepare: async ({ inputText }) => `guess for ${inputText}`,
    execute: ({ query }) => void (hits = `hits for ${query}`),
  });
  const { model, session } = await chatSession(
    [calling("search", { query: "owls" }), "Done."],
    [search],
  );
  await session.run("birds");
  expect(model.requests.map(({ prompt }) => prompt[0].content)).toEqual([
    "guess for birds",
    "hits for owls",
  ]);
});

test("a hook reads the turn, with one time for all its calls", async () => {
  const seen = [];
  const watcher = injecting("watch", (ctx) => void seen.push(ctx), {
    execute: () => new Promise((done) => setTimeout(done, 5, "ok")),
  });
  const { session } = await chatSession(["Hi.", calling("watch"), "Done."], [watcher], {
    llm: { system: "System." },
    locale: "fr",
  });
  await session.run("Hello");
  await session.run("Go", { additionalInfo: { id: 7 }, locale: "zh_CN" });
  expect(seen.map(({ step, locale }) => `${step} ${locale}`)).toEqual([
    "0 fr",
    "0 zh-CN",
    "1 zh-CN",
  ]);
  expect(seen[2]).toMatchObject({
    inputText: "Go",
    family: "chat",
    additionalInfo: { id: 7 },
    now: seen[1].now,
  });
  expect(lines(seen[2].conversation)).toEqual(["user: Hello", "assistant: Hi."]);
  expect(lines(seen[2].intermediate)).toEqual(["assistant: (watch)", "tool: ok"]);
});

test("the application's own template propagates its error", async () => {
  const system = new NormalizePrompt({
    template: new FStrPromptTemplate({ templates: { default: "Help {name}." } }),
  });
  const { model, session } = await chatSession(["Hi."], [], { llm: { system } });
  await expect(session.run("Hello")).rejects.toThrow('"name" has no value');
  await session.run("Hello", { additionalInfo: { name: "Ada" } });
  expect(lines(model.requests[0].prompt)).toEqual(["system: Help Ada.", "user: Hello"]);
});
