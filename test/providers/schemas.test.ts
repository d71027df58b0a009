import { generateText, jsonSchema } from "ai";
import { z } from "zod";
import { callable } from "../../packages/core/test/support.js";
import { open } from "./harness.js";
import { textOf } from "./server/transcript.js";
import { connect, ONE_PER_WIRE } from "./targets.js";

const union = z.discriminatedUnion("op", [
  z.object({ op: z.literal("read"), path: z.string() }),
  z.object({ op: z.literal("move"), to: z.tuple([z.number(), z.number()]) }),
]);
const either = {
  type: "object",
  properties: { id: { type: "string" }, tags: { type: "array" } },
  oneOf: [{ required: ["id"] }, { required: ["tags"] }],
};

describe.each(ONE_PER_WIRE)("%s", (target) => {
  test.each([
    [either, "oneOf at its root"],
    [{ type: "object", properties: either.properties }, "items are not one schema"],
  ])("refuses schema %# as it was written", async (schema, complaint) => {
    const tools = { find: { inputSchema: jsonSchema(schema) } };
    const { model } = connect(target);
    await expect(generateText({ model, prompt: "Hi", tools })).rejects.toThrow(complaint);
  });

  test("takes our form of them, and the calls are checked as written", async () => {
    const ran = [];
    const tool = (name, paramsSchema) => callable(name, (args) => ran.push(args), { paramsSchema });
    const { server, session } = await open(target, [tool("edit", union), tool("find", either)]);
    const calls = [
      ["edit", '{"op":"move","to":[1,2]}'],
      ["edit", '{"op":"move","path":"a"}'],
      ["find", '{"id":"a","tags":[]}'],
    ];
    server.script = [{ calls }];
    await session.run("Go");
    expect(server.refusals).toEqual([]);
    expect(ran).toEqual([{ op: "move", to: [1, 2] }]);
    expect(textOf(server.last)).toMatch(/arguments\.to[^]*exactly one/);
  });
});
