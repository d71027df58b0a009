import { dereference, type Schema } from "@cfworker/json-schema";
import {
  describeValue,
  isObject,
  type JsonSchema,
  jsonSchemaIssues,
} from "../../../core/src/internal.js";

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
const SCHEMA = { $ref: "#" };

const each = (keywords: string, rule: object): Record<string, object> =>
  Object.fromEntries(keywords.split(" ").map((keyword) => [keyword, rule]));

/** What the drafts of JSON Schema agree on, for the keywords that tools use. */
const META_SCHEMA = {
  type: ["object", "boolean"],
  properties: {
    type: { if: { type: "array" }, then: { items: { enum: TYPES } }, else: { enum: TYPES } },
    items: { if: { type: "array" }, then: { items: SCHEMA }, else: SCHEMA },
    required: { type: "array", items: { type: "string" } },
    enum: { type: "array" },
    ...each("additionalProperties propertyNames contains not if then else", SCHEMA),
    ...each("anyOf oneOf allOf prefixItems", { type: "array", items: SCHEMA }),
    ...each("properties patternProperties $defs definitions", {
      type: "object",
      additionalProperties: SCHEMA,
    }),
    ...each("$schema $ref title description pattern format", { type: "string" }),
    ...each("minimum maximum multipleOf minLength maxLength minItems maxItems", { type: "number" }),
  },
};

/**
 * A server's `inputSchema`, with omissions filled in. It throws the cause if the schema is wrong:
 * a provider that is sent one bad schema refuses the request, with every other tool in it.
 */
export function readInputSchema(inputSchema: unknown): JsonSchema {
  const given = inputSchema ?? {};
  if (!isObject(given)) {
    throw new TypeError(`inputSchema is ${describeValue(given)}, not a JSON Schema.`);
  }
  // Some languages write an empty list or map as null.
  const stated = Object.entries(structuredClone(given)).filter(([, value]) => value !== null);
  const schema: Schema = { type: "object", properties: {}, ...Object.fromEntries(stated) };
  // The last issue is the innermost.
  const issue = jsonSchemaIssues(META_SCHEMA, schema, "inputSchema").at(-1);
  if (issue) throw new TypeError(issue);
  if (schema.type !== "object") {
    throw new TypeError(`inputSchema.type is ${describeValue(schema.type)}, not "object".`);
  }

  const subschemas = dereference(schema);
  for (const subschema of Object.values(subschemas)) {
    if (typeof subschema === "boolean") continue;
    const { $ref, __absolute_ref__: target } = subschema;
    if (target && !(target in subschemas)) {
      throw new TypeError(`inputSchema refers to ${describeValue($ref)}, which it does not hold.`);
    }
    dropForeignPatterns(subschema);
  }
  return schema;
}

/** Another language's dialect would fail every call here. The server still enforces it. */
function dropForeignPatterns(schema: Schema): void {
  if (typeof schema.pattern === "string" && !compiles(schema.pattern)) delete schema.pattern;
  if (!Object.keys(schema.patternProperties ?? {}).every(compiles)) {
    delete schema.patternProperties;
    delete schema.additionalProperties;
  }
}

function compiles(pattern: string): boolean {
  try {
    new RegExp(pattern, "u");
    return true;
  } catch {
    return false;
  }
}
