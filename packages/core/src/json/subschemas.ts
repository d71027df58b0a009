import { isObject } from "../shapes.js";

/** One level of a JSON Schema that is ours to change. */
export type SchemaNode = Record<string, unknown>;

/** Keywords that hold a schema, or a list of them. */
const HOLDERS = (
  "additionalItems additionalProperties allOf anyOf contains else if items not oneOf " +
  "prefixItems propertyNames then unevaluatedItems unevaluatedProperties"
).split(" ");

/** Keywords that hold schemas by name. */
const MAPS = "$defs definitions dependencies dependentSchemas patternProperties properties".split(
  " ",
);

export const holdsSchemas = (keyword: string): boolean =>
  HOLDERS.includes(keyword) || MAPS.includes(keyword);

export const isNode = (value: unknown): value is SchemaNode => isObject(value);

export const copySchema = (schema: object): SchemaNode => JSON.parse(JSON.stringify(schema));

/**
 * The root, every schema in it, and every one that a `$ref` points to, each once. Data is not
 * entered, so a `default`, an `example` or a property that is named like a keyword is never
 * mistaken for a schema.
 */
export function subschemasOf(root: SchemaNode): Set<SchemaNode> {
  const found = new Set([root]);
  for (const node of found) {
    const children = [
      ...HOLDERS.flatMap((keyword) => node[keyword]),
      ...MAPS.flatMap((keyword) => Object.values(node[keyword] ?? {})),
      resolvePointer(root, node.$ref),
    ];
    for (const child of children.filter(isNode)) found.add(child);
  }
  return found;
}

/** The keys of a JSON Pointer in a URI's fragment, such as `#/a/0`. */
export function pointerKeys(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((key) => percentDecoded(key).replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** What `ref` points to, if it is a pointer into `root`. */
export function resolvePointer(root: SchemaNode, ref: unknown): unknown {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  return pointerKeys(ref).reduce<unknown>(
    (at, key) => (Object.hasOwn(Object(at), key) ? (at as SchemaNode)[key] : undefined),
    root,
  );
}

/** Generators do not always encode a `%` in a name. */
function percentDecoded(key: string): string {
  try {
    return decodeURIComponent(key);
  } catch {
    return key;
  }
}
