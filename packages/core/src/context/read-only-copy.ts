import { types } from "node:util";
import { formatPath } from "../text/format-path.js";

export const MAX_DEPTH = 128;

/**
 * A deeply frozen copy; the original is left alone. JavaScript cannot freeze bytes, dates, URLs or
 * regular expressions, so a property that holds one gives a new copy on each read.
 *
 * @param root the value's name, for the path in an error
 */
export function readOnlyCopy<T>(value: T, root: string): T {
  const path: PropertyKey[] = [];
  const ancestors = new Set<object>();
  const copies = new Map<object, object>();

  function copy(source: unknown): unknown {
    if (typeof source !== "object" || source === null) return source;
    if (ancestors.has(source)) {
      throw new TypeError(
        `${formatPath(root, path)} refers back to an object that contains it. Remove the cycle: ` +
          `context is data, and services belong in a tool's constructor.`,
      );
    }
    if (path.length > MAX_DEPTH) {
      throw new RangeError(
        `${formatPath(root, path)} is nested more than ${MAX_DEPTH} levels deep. Flatten it.`,
      );
    }
    let result = copies.get(source) ?? copyUnfreezable(source);
    if (!result) {
      ancestors.add(source);
      result = Object.freeze(copyContainer(source));
      ancestors.delete(source);
      copies.set(source, result);
    }
    return result;
  }

  function copyAt(key: PropertyKey, source: unknown): unknown {
    path.push(key);
    const result = copy(source);
    path.pop();
    return result;
  }

  function copyContainer(source: object): object {
    if (types.isMap(source)) {
      const entries = [...source].map(([key, item], at) => [copyAt(at, key), copyAt(at, item)]);
      return refuseWrites(new Map(entries as [unknown, unknown][]), "set");
    }
    if (types.isSet(source)) {
      return refuseWrites(new Set([...source].map((item, at) => copyAt(at, item))), "add");
    }
    const isArray = Array.isArray(source);
    const target: object = isArray ? [] : Object.create(Object.getPrototypeOf(source));
    for (const [key, item] of isArray ? source.entries() : Object.entries(source)) {
      define(target, key, copyAt(key, item));
    }
    return target;
  }

  return copy(value) as T;
}

function define(target: object, key: PropertyKey, value: unknown): void {
  const access = isUnfreezable(value) ? { get: () => copyUnfreezable(value) } : { value };
  Object.defineProperty(target, key, { ...access, enumerable: true });
}

export function isUnfreezable(value: unknown): value is object {
  if (typeof value !== "object") return false;
  return (
    ArrayBuffer.isView(value) ||
    types.isArrayBuffer(value) ||
    types.isDate(value) ||
    types.isRegExp(value) ||
    value instanceof URL
  );
}

function copyUnfreezable(value: object): object | undefined {
  if (Buffer.isBuffer(value)) return Buffer.from(value);
  if (value instanceof URL) return new URL(value);
  return isUnfreezable(value) ? structuredClone(value) : undefined;
}

function refuseWrites(collection: object, insert: "set" | "add"): object {
  const refuse = (): never => {
    throw new TypeError("The context is read-only. Keep state in the tool's own fields.");
  };
  for (const method of [insert, "delete", "clear"]) {
    Object.defineProperty(collection, method, { value: refuse });
  }
  return collection;
}
