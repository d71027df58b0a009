import { ToolSession } from "inject-prompt";
import { callable, collect, fail, injecting, memoryLogger } from "./support.js";

const reasonFor = (thrown: unknown) => collect([injecting("a", fail(thrown))]).receipt[0].error;

const refused = (address: string) =>
  Object.assign(new Error(`connect ECONNREFUSED ${address}`), { code: "ECONNREFUSED" });

class QuotaError extends Error {}

describe("a receipt names the cause of", () => {
  test.each([
    ["an error with no message", new Error(), "Error with no message"],
    ["an error of the user's own class", new QuotaError(" "), "QuotaError with no message"],
    ["an object with a code", { code: 503 }, "An object with code 503"],
    ["a response", new Response(null, { status: 429 }), "An object with status 429"],
    ["an API's reply", { error: { message: "No credit." } }, "It threw an object. (No credit.)"],
    ["an empty string", "", 'It threw "".'],
    [
      "an AggregateError",
      new AggregateError([new Error("No index."), "No cache."]),
      "AggregateError with no message (No index.; No cache.)",
    ],
    [
      "a failed fetch",
      new TypeError("fetch failed", { cause: refused("127.0.0.1:9") }),
      "fetch failed (connect ECONNREFUSED 127.0.0.1:9)",
    ],
    [
      "a failed fetch from a host with two addresses",
      new TypeError("fetch failed", {
        cause: Object.assign(new AggregateError([refused("::1:9"), refused("127.0.0.1:9")]), {
          code: "ECONNREFUSED",
        }),
      }),
      "fetch failed (AggregateError with code ECONNREFUSED; " +
        "connect ECONNREFUSED ::1:9; connect ECONNREFUSED 127.0.0.1:9)",
    ],
    [
      "a cause whose code is not in its message",
      new Error("Failed", { cause: Object.assign(new Error("closed"), { code: "UND_ERR" }) }),
      "Failed (closed, code UND_ERR)",
    ],
    [
      "a wrapper that quotes its cause",
      new Error("Cannot search: no index", { cause: new Error("no index", { cause: "disk" }) }),
      "Cannot search: no index (disk)",
    ],
    [
      "very many errors",
      new AggregateError(
        Array.from({ length: 1_000 }, (_, n) => new Error(`No ${n}`)),
        "All failed",
      ),
      "All failed (No 0; No 1; No 2; and 997 more)",
    ],
  ])("%s", (_, thrown, reason) => {
    expect(reasonFor(thrown)).toBe(reason);
  });

  test("errors that cause each other", () => {
    const first = new Error("One");
    first.cause = new Error("Two", { cause: first });
    expect(reasonFor(first)).toBe("One (Two)");
  });

  test("an error whose cause cannot be read", () => {
    const error = Object.defineProperty(new Error("One"), "cause", { get: fail("no") });
    expect(reasonFor(error)).toBe("One");
  });
});

test("a model is told a tool's error, but not its cause", async () => {
  const error = new Error("The search failed.", { cause: refused("127.0.0.1:9") });
  const tools = [callable("search", fail(error))];
  const { text } = await new ToolSession({ tools, logger: memoryLogger() }).call("search", {});
  expect(text).toBe("Error: The search failed.");
});
