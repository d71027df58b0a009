import { jest } from "@jest/globals";
import { latestResults } from "inject-prompt";
import { callable, injecting, memoryLogger } from "../../core/test/support.js";
import { callText, deskSession } from "./desk-support.js";
import { calling, chatSession } from "./support.js";

const FAMILIES = {
  chat: (tools, options) => chatSession([calling("search"), "Done."], tools, options),
  desk: (tools, options) => deskSession([callText("search"), "Done."], tools, {}, options),
};

describe.each(Object.entries(FAMILIES))("with a %s model", (_, open) => {
  async function run(follows, options = {}) {
    const logger = memoryLogger();
    const prepare = jest.fn();
    const hook = jest.fn((ctx) => JSON.stringify(latestResults(ctx, follows)));
    const tools = [
      injecting("tips", hook, { follows, prepare }),
      callable("search", () => ["tea"]),
    ];
    await (await open(tools, { logger, ...options })).session.run("Go");
    const segments = hook.mock.results.map(({ value }) => value);
    return { segments, prefetches: prepare.mock.calls.length, logs: logger.entries };
  }

  test("a follower reads the latest results, though activeTools does not name it", async () => {
    expect(await run("search", { activeTools: () => ["search"] })).toEqual({
      segments: ["[]", '[["tea"]]'],
      prefetches: 1,
      logs: [],
    });
  });

  test("the follower of a tool that is off is not prefetched or asked", async () => {
    expect(await run("search", { activeTools: () => ["tips"] })).toEqual({
      segments: [],
      prefetches: 0,
      logs: [],
    });
  });

  test("a name that matches nothing is reported once", async () => {
    expect(await run("serch")).toMatchObject({
      segments: [],
      logs: [{ level: "warn", message: expect.stringContaining('Did you mean "search"?') }],
    });
  });
});
