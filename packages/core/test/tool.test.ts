import { type } from "arktype";
import fc from "fast-check";
import {
  FStrPromptTemplate,
  Locale,
  NormalizePrompt,
  ProtocolError,
  ToolArgumentsError,
  ToolSession,
} from "inject-prompt";
import { z } from "zod";
import { callable, collect, ctx, fail, injecting, memoryLogger, thrownBy } from "./support.js";

describe("toPrompt", () => {
  const toPrompt = (hook, options?) => injecting("notes", hook).toPrompt(ctx, options);

  test("is null for a tool with no hook", () => {
    expect(callable("plain", () => 1).toPrompt(ctx)).toBeNull();
  });

  test("wraps a string in an f-string template, with its braces escaped", () => {
    const prompt = toPrompt(() => "{a}");
    expect(prompt).toBeInstanceOf(NormalizePrompt);
    expect(prompt.template).toBeInstanceOf(FStrPromptTemplate);
    expect(prompt.template.templates).toEqual({ [Locale.DEFAULT]: "{{a}}" });
  });

  test("gives back any string exactly, and agrees with the collector", () => {
    const unit = fc.oneof(
      fc.constantFrom("{", "}", "$&", "a", "\ud83d"),
      fc.string({ unit: "binary" }),
    );
    const property = fc.property(fc.string({ unit }).filter(Boolean), (text) => {
      expect(toPrompt(() => text).formatToString(ctx)).toBe(text);
      expect(collect([injecting("notes", () => text)]).segments[0].text).toBe(text);
    });
    fc.assert(property, { seed: 1, examples: [['${a} {b} {{c}} } {"d":1}']] });
  });

  test("passes a prompt through untouched", () => {
    const template = new FStrPromptTemplate({ templates: { default: "{a}" } });
    const prompt = new NormalizePrompt({ template });
    expect(toPrompt(() => prompt)).toBe(prompt);
  });

  test.each(["", null, undefined])("is null for %j", (nothing) => {
    expect(toPrompt(() => nothing)).toBeNull();
  });

  const hostile = new Proxy({}, { get: fail(new Error("getter")) });
  test.each([
    [new Error("boom"), "boom"],
    ["text", "text"],
    [undefined, "It threw undefined."],
    [Object.create(null), "It threw an object."],
    [{ hostile }, "It threw an object."],
  ])("is null, with one ERROR, for throw %#", (thrown, error) => {
    const logger = memoryLogger();
    expect(toPrompt(fail(thrown?.hostile ?? thrown), { logger })).toBeNull();
    expect(logger.entries).toMatchObject([{ level: "error", tool: "notes", error }]);
  });

  test.each([0, 7, false, {}, [["a"]], Symbol.iterator, () => "a"])("refuses %p", (value) => {
    const error = thrownBy(() => toPrompt(() => value));
    expect(error).toBeInstanceOf(ProtocolError);
    expect(error).toMatchObject({ protocol: "tool_format_2_prompt", tool: "notes" });
  });

  test("refuses a promise, and handles its rejection", async () => {
    const handlers = [];
    const rejecting = { then: (_resolve, reject) => handlers.push(reject) };
    expect(() => toPrompt(() => rejecting)).toThrow(/a promise.*prepare or execute/);
    await Promise.resolve();
    expect(handlers).toEqual([expect.any(Function)]);
  });
});

describe.each([
  ["zod", z.object({ query: z.string(), limit: z.number().optional() })],
  ["ArkType", type({ query: "string", "limit?": "number" })],
  [
    "frozen JSON Schema",
    Object.freeze({
      type: "object",
      properties: { query: { type: "string" }, limit: { type: "number" } },
      required: ["query"],
    }),
  ],
])("a %s schema", (_, paramsSchema) => {
  const search = () => callable("search", (args) => args, { paramsSchema });

  test("lets good arguments through", async () => {
    await expect(search().invoke({ query: "a" })).resolves.toEqual({ query: "a" });
  });

  test("stops bad ones, naming the field", async () => {
    const error = await search()
      .invoke({ query: "a", limit: "9" })
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ToolArgumentsError);
    expect(error.issues).toEqual([expect.stringMatching(/^arguments\.limit: .*number/)]);
  });

  test("is given to the model as JSON Schema", () => {
    const [{ parameters }] = new ToolSession({ tools: [search()] }).definitions;
    expect(parameters).toMatchObject({ type: "object", required: ["query"] });
  });
});

describe("invoke", () => {
  test("applies the schema's defaults and transforms", async () => {
    const paramsSchema = z.object({
      size: z.string().transform(Number),
      unit: z.string().default("m"),
    });
    const result = await callable("a", (args) => args, { paramsSchema }).invoke({ size: "2" });
    expect(result).toEqual({ size: 2, unit: "m" });
  });

  test("keeps the model's arguments out of the run-time context", async () => {
    const tool = callable("a", (args, { toolCallId }) => [args.toolCallId, toolCallId]);
    await expect(tool.invoke({ toolCallId: "forged" }, { toolCallId: "real" })).resolves.toEqual([
      "forged",
      "real",
    ]);
  });

  test("with no schema still wants an object", async () => {
    await expect(callable("a", () => 1).invoke("text")).rejects.toThrow(ToolArgumentsError);
  });

  test.each([
    [z.string(), /must describe an object/],
    [{ query: z.string() }, /must describe an object/],
    [z.object({ when: z.date() }), /gives no JSON Schema/],
  ])("unusable schema %# is refused when the session is made", (paramsSchema, message) => {
    expect(() => new ToolSession({ tools: [callable("a", () => 1, { paramsSchema })] })).toThrow(
      message,
    );
  });
});
