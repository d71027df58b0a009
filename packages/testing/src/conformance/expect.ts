// The suite's assertions. They throw plain errors, which every test runner and runtime can report.
import { digestOf, printValue } from "../../../core/src/host.js";

function fail(wanted: string, actual: unknown): never {
  throw new Error(`Expected ${wanted}\nReceived ${printValue([actual]).slice(1, -1)}`);
}

/** Equal as JSON data. */
export function same(actual: unknown, expected: unknown): void {
  if (digestOf(actual) !== digestOf(expected)) fail(printValue([expected]).slice(1, -1), actual);
}

export function matches(actual: unknown, pattern: RegExp): void {
  if (!pattern.test(printValue(actual))) fail(`a match for ${pattern}`, actual);
}

export function lacks(actual: unknown, pattern: RegExp): void {
  if (pattern.test(printValue(actual))) fail(`no match for ${pattern}`, actual);
}

/** What `action` throws or rejects with. */
export async function failureOf(action: () => unknown): Promise<Error> {
  let result: unknown;
  try {
    result = await action();
  } catch (error) {
    return error as Error;
  }
  return fail("an error", result);
}
