import { type Schema, type SchemaDraft, validate, dereference } from "@cfworker/json-schema";
import { describeError } from "../text/describe-error.js";
import { formatPath } from "../text/format-path.js";

/** Keywords whose error only says that something inside failed, which is then reported itself. */
const WRAPPERS = new Set(["properties", "items", "prefixItems", "$ref", "allOf", "false"]);

/** Where and how `value` breaks a JSON Schema; empty if it does not. */
export function jsonSchemaIssues(schema: object, value: unknown, root: string): string[] {
  // The validator annotates the schema that it is given.
  const own: Schema = JSON.parse(JSON.stringify(schema));
  try {
    const { errors } = validate(value, own, draftOf(own), dereference(own));
    const specific = errors.filter(({ keyword }) => !WRAPPERS.has(keyword));
    return (specific.length > 0 ? specific : errors).map(
      ({ instanceLocation, error }) => `${formatPath(root, keysOf(instanceLocation))}: ${error}`,
    );
  } catch (error) {
    // It throws for values that JSON does not have, such as `undefined`.
    return [`${root}: ${describeError(error).message}`];
  }
}

function draftOf({ $schema = "" }: Schema): SchemaDraft {
  if ($schema.includes("draft-04")) return "4";
  return $schema.includes("draft-0") ? "7" : "2020-12";
}

function keysOf(pointer: string): PropertyKey[] {
  return pointer
    .split("/")
    .slice(1)
    .map((key) => decodeURI(key).replaceAll("~1", "/").replaceAll("~0", "~"))
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key));
}
