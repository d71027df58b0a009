import { kindOf } from "../context/kind-of.js";

/** Runs a generator to its end, and gives what it returned or else last yielded. Others pass. */
export async function lastValue(result: unknown, signal: AbortSignal): Promise<unknown> {
  if (!isGenerator(result)) return result;
  let last: unknown;
  for (let next = await result.next(); ; next = await result.next()) {
    if (next.done) return next.value === undefined ? last : next.value;
    last = next.value;
    if (signal.aborted) {
      await result.return?.();
      throw signal.reason;
    }
  }
}

/** A compiler's stand-in for an async generator has no tag, but has these two members. */
function isGenerator(value: unknown): value is AsyncIterator<unknown> {
  if (typeof value !== "object" || value === null) return false;
  return kindOf(value) === "Generator" || (Symbol.asyncIterator in value && "next" in value);
}
