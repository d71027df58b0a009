import { getEventListeners } from "node:events";
import { createPromptContext, PromptCollector, ToolSession } from "inject-prompt";
import { callable, ctx, injecting, memoryLogger } from "./support.js";

test("a hookless tool with saved state gets one warning, however many sessions share it", () => {
  const logger = memoryLogger();
  const tools = [callable("cart", () => "", { saveState: () => [], restoreState() {} })];
  for (let count = 0; count < 3; count++) new ToolSession({ tools, logger });

  expect(logger.entries).toMatchObject([
    { level: "warn", message: expect.stringContaining("its state is shared") },
  ]);
});

test("eleven tools that prepare put one listener on the run's signal, and then none", async () => {
  const { signal } = new AbortController();
  const counts = [];
  const prepare = async () => counts.push(getEventListeners(signal, "abort").length);
  const tools = Array.from({ length: 11 }, (_, at) => injecting(`t${at}`, () => "", { prepare }));
  await new ToolSession({ tools }).collect("chat", ctx, { signal });

  expect(counts).toEqual(Array(11).fill(1));
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test("a call runs in the context that it is given, whatever was collected since", async () => {
  const session = new ToolSession({
    tools: [callable("who", (_, { additionalInfo }) => additionalInfo)],
  });
  const [ada, bob] = ["ada", "bob"].map((user) =>
    createPromptContext({ input: "Hi", additionalInfo: { user } }),
  );
  await session.collect("chat", ada);
  await session.collect("chat", bob);

  expect((await session.call("who", {}, { ctx: ada })).text).toBe('{"user":"ada"}');
});

test("a receipt that is read late has the tokens of its own call", () => {
  const texts = ["one", "one two three", "one two three"];
  const collector = new PromptCollector([injecting("words", () => texts.shift())]);
  const collections = [1, 2, 3].map(() => collector.collect("chat", ctx));

  expect(collections.map(({ receipt }) => receipt[0].tokens)).toEqual([1, 3, 3]);
});
