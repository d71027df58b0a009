import { Validator } from "@cfworker/json-schema";
import { type } from "arktype";
import { ToolSession } from "inject-prompt";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { callable, deepFreeze } from "./support.js";

const sessionOf = (paramsSchema) =>
  new ToolSession({ tools: [callable("t", (args) => args, { paramsSchema })] });
const wireOf = (schema) => sessionOf(schema).definitions[0].parameters;
const runs = async (schema, args) => !(await sessionOf(schema).call("t", args)).isError;

const STRING = { type: "string" };
const NUMBER = { type: "number" };
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const twice = (schema) => object({ a: schema, b: schema });

describe("plain JSON Schema is read as it was meant", () => {
  const $defs = { s: STRING };
  const S = { $ref: "#/$defs/s" };

  test.each([
    ["an example with an id", twice({ ...STRING, example: { id: 7 } }), "x", 1],
    ["an extension with an id", twice({ ...STRING, "x-ui": { $id: "a", b: { id: "a" } } }), "x", 1],
    ["a repeated $id", twice({ ...STRING, $id: "Name" }), "x", 1],
    ["an $id that is no URL", object({ a: { ...STRING, $id: "a" } }, { $id: "urn:x:y" }), "x", 1],
    ["an empty $id", object({ a: { ...STRING, $id: "#" } }), "x", 1],
    ["id as a label", object({ a: { id: "A", allOf: [S] } }, { $defs }), "x", 1],
    ["a reference by $id", object({ a: { $ref: "N" }, b: { ...STRING, $id: "N" } }), "x", 1],
    [
      "OpenAPI's components",
      object(
        { a: { $ref: "#/components/s" } },
        { components: { s: { ...STRING, nullable: true } } },
      ),
      null,
      1,
    ],
    ["nullable", twice({ ...STRING, nullable: true }), null, 1],
    ["nullable: false", twice({ ...STRING, nullable: false }), "x", null],
    ["a nullable enum", twice({ ...STRING, enum: ["x"], nullable: true }), null, "y"],
    ["a nullable reference", object({ a: { ...S, nullable: true } }, { $defs }), null, 1],
    ["a nullable union", twice({ oneOf: [STRING, NUMBER], nullable: true }), null, true],
    ["an exclusive flag", twice({ ...NUMBER, minimum: 0, exclusiveMinimum: true }), 0.5, 0],
    ["an exclusive flag that is off", twice({ maximum: 9, exclusiveMaximum: false }), 9, 10],
    ["a loosely escaped pattern", twice({ pattern: "^[\\w-.]+\\@\\_$" }), "a-.@_", "a b@_"],
    [
      "a property named like a keyword",
      twice(object({ example: STRING, id: STRING })),
      { id: "x" },
      { example: 1 },
    ],
    [
      "data that looks like a schema",
      twice({ const: { id: 1, nullable: true } }),
      { id: 1, nullable: true },
      { nullable: true },
    ],
    ["Swagger's nullable", twice({ ...STRING, "x-nullable": true }), null, 1],
    ["null for absent keywords", twice({ ...NUMBER, maximum: null, enum: null }), 3, "x"],
    ["null as a constant", twice({ const: null }), null, 1],
    [
      "required as a flag",
      object({ a: object({ b: { required: true }, c: { required: false } }, { required: true }) }),
      { b: 1 },
      { c: 1 },
    ],
    ["bare brackets in a pattern", twice({ pattern: "^{[a-z{]{2}}\\[x]$" }), "{ab}[x]", "{a}[x]"],
    [
      "a loosely escaped key",
      twice({ patternProperties: { "^x\\-": STRING } }),
      { "x-a": "b" },
      { "x-a": 1 },
    ],
    ["a format", twice({ ...STRING, format: "date" }), "2026-01-02", "today"],
  ])("%s", async (_, schema, good, bad) => {
    deepFreeze(schema);
    expect([await runs(schema, { a: good }), await runs(schema, { a: bad })]).toEqual([
      true,
      false,
    ]);
  });
});

describe("the schema that providers get", () => {
  test("has no null keyword, and lists what is required", () => {
    const written = object({ a: { ...STRING, enum: null, default: null, required: true } });
    expect(wireOf(written)).toEqual(
      object({ a: { ...STRING, default: null } }, { required: ["a"] }),
    );
  });

  const edit = z.discriminatedUnion("op", [
    z.object({ op: z.literal("read"), path: z.string() }).describe("Reads a file."),
    z.object({ op: z.literal("move"), path: z.string(), force: z.boolean().optional() }),
  ]);

  test("of a union is one object, and its description has the forms", () => {
    expect(wireOf(edit)).toEqual({
      $schema: expect.any(String),
      type: "object",
      properties: {
        op: { ...STRING, enum: ["read", "move"] },
        path: STRING,
        force: { type: "boolean" },
      },
      required: ["op", "path"],
      description: [
        'The arguments must fit exactly one of these forms ("?" marks an optional one):',
        '- op: "read", path',
        "  Reads a file.",
        '- op: "move", path, force?',
      ].join("\n"),
    });
  });

  test("of an ordinary object is the one that was written", () => {
    const schema = object({ a: { anyOf: [STRING, NUMBER], example: { id: 1 } }, oneOf: STRING });
    expect(wireOf(schema)).toEqual(schema);
  });

  const A = object({ a: STRING }, { required: ["a"] });
  const B = object({ b: NUMBER }, { required: ["b"] });
  const shared = object({ b: { $ref: "#/anyOf/0/properties/a" } }, { required: ["b"] });
  const narrowed = [object({ a: { const: "x" } }, { required: ["a"] }), { required: ["b"] }];

  test.each([
    ["a discriminated union", edit, [{ op: "move", path: "a" }], { op: "read" }],
    [
      "an ArkType union",
      type({ a: "string" }).or({ a: "number", b: "true" }),
      [{ a: "x" }, { a: 1, b: true }],
      { a: 1 },
    ],
    ["an intersection", { allOf: [A, B] }, [{ a: "x", b: 1 }], { a: "x" }],
    [
      "one of two fields",
      object({ a: STRING, b: STRING }, { oneOf: [{ required: ["a"] }, { required: ["b"] }] }),
      [{ a: "x" }, { b: "x" }],
      { a: "x", b: "x" },
    ],
    [
      "a narrowed field",
      object({ a: STRING }, { anyOf: narrowed }),
      [{ a: "x" }, { a: "y", b: 1 }],
      { a: "y" },
    ],
    ["nested unions", { anyOf: [{ oneOf: [A, B] }, { type: "null" }] }, [{ a: "x" }, { b: 1 }], {}],
    [
      "a reference to a union",
      { $ref: "#/$defs/u", $defs: { u: { anyOf: [{ $ref: "#/$defs/A" }, B] }, A } },
      [{ a: "x" }],
      { a: 1 },
    ],
    ["a reference into a branch", { anyOf: [A, shared] }, [{ b: "x" }], { b: 1 }],
    [
      "a recursive union",
      { anyOf: [A, object({ not: { $ref: "#" } }, { required: ["not"] })] },
      [{ not: { a: "x" } }],
      { not: {} },
    ],
    ["not", object({}, { not: { required: ["a"] } }), [{ b: 1 }], { a: 1 }],
    [
      "a tuple",
      z.object({ a: z.tuple([z.string(), z.number()]) }),
      [{ a: ["x", 1] }],
      { a: [1, "x"] },
    ],
    [
      "a tuple with a rest",
      z.object({ a: z.tuple([z.string()], z.number()) }),
      [{ a: ["x", 1, 2] }],
      { a: ["x", "y"] },
    ],
    [
      "an array of anything",
      object({ a: { type: ["array", "null"] } }),
      [{ a: [1, "x"] }],
      { a: 1 },
    ],
  ])(
    "of %s takes what the tool takes, and the tool takes no more",
    async (_, schema, good, bad) => {
      const wire = wireOf(schema);
      expect(wire).toMatchObject({ type: "object", properties: {} });
      expect(Object.keys(wire).join()).not.toMatch(/Of|\$ref|not/);
      for (const args of good) {
        for (const draft of ["7", "2020-12"]) {
          expect(new Validator(structuredClone(wire), draft).validate(args).errors).toEqual([]);
        }
        expect(await runs(schema, args)).toBe(true);
      }
      expect(await runs(schema, bad)).toBe(false);
    },
  );
});

describe("a schema that cannot describe itself", () => {
  const small = mini.object({ unit: mini._default(mini.string(), "m") });

  test.each([
    [z3.object({}), "It is from zod 3. Install zod 4.2 or later"],
    [
      small,
      "zod before 4.2. Install the latest zod 4, and with zod/mini write paramsSchema = z.toJSONSchema(",
    ],
    [
      { "~standard": { version: 1, vendor: "other", validate: (value) => ({ value }) } },
      "Upgrade other, or convert",
    ],
  ])("names the repair (%#)", (schema, repair) => expect(() => sessionOf(schema)).toThrow(repair));

  test("the repair for zod/mini works, and keeps its defaults", async () => {
    const session = sessionOf(mini.toJSONSchema(small, { io: "input" }));
    expect((await session.call("t", {})).text).toBe('{"unit":"m"}');
  });
});
