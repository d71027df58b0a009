import { copyUnfreezable, isUnfreezable } from "./unfreezable.js";

/** A Map of frozen copies. It refuses writes, and gives a new copy of what cannot be frozen. */
export function readOnlyMap(entries: readonly (readonly [unknown, unknown])[]): object {
  const map = new Map(entries);
  const fresh = (): Map<unknown, unknown> =>
    new Map(entries.map(([key, item]) => [freshCopy(key), freshCopy(item)]));
  if (entries.some((entry) => entry.some(isUnfreezable))) {
    readThrough(map, fresh);
    hide(map, "get", (key: unknown) => freshCopy(Map.prototype.get.call(map, key)));
  }
  return refuseWrites(map, "set");
}

/** The same for a Set. */
export function readOnlySet(items: readonly unknown[]): object {
  const set = new Set(items);
  if (items.some(isUnfreezable)) readThrough(set, () => new Set(items.map(freshCopy)));
  return refuseWrites(set, "add");
}

const freshCopy = (value: unknown): unknown =>
  isUnfreezable(value) ? copyUnfreezable(value) : value;

function readThrough(collection: object, fresh: () => object): void {
  for (const method of ["keys", "values", "entries", "forEach", Symbol.iterator]) {
    hide(collection, method, (...args: unknown[]) => {
      const copy = fresh();
      return Reflect.apply(Reflect.get(copy, method), copy, args);
    });
  }
}

function refuseWrites(collection: object, insert: "set" | "add"): object {
  const refuse = (): never => {
    throw new TypeError("The context is read-only. Keep state in the tool's own fields.");
  };
  for (const method of [insert, "delete", "clear"]) hide(collection, method, refuse);
  return collection;
}

function hide(target: object, method: PropertyKey, value: unknown): void {
  Object.defineProperty(target, method, { value });
}
