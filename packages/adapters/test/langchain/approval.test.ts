import { Command, MemorySaver } from "@langchain/langgraph";
import { withToolSession } from "inject-prompt/langchain";
import { createAgent } from "langchain";
import { callable } from "../../../core/test/support.js";
import { sessionOf } from "../conformance/host.js";
import { FakeModel } from "./fake-model.js";

/** An agent that has paused on one reply, which calls each tool once. */
async function paused(rules) {
  const ran = [];
  const names = Object.keys(rules);
  const tools = names.map((name) =>
    callable(name, () => ran.push(name), { needsApproval: rules[name] }),
  );
  const model = new FakeModel([{ calls: names.map((name) => ({ name, input: {} })) }, "Done."]);
  const spread = withToolSession(sessionOf(tools).session);
  const agent = createAgent({ model, checkpointer: new MemorySaver(), ...spread });
  const config = { configurable: { thread_id: "1" } };
  const { __interrupt__: interrupts } = await agent.invoke({ messages: "Go" }, config);
  return { ran, interrupts, resume: (resume) => agent.invoke(new Command({ resume }), config) };
}

const answer = (...types) => ({ decisions: types.map((type) => ({ type })) });

test.each([
  [["approve", "reject"], []],
  [["reject", "approve"], []],
  [
    ["approve", "approve"],
    ["a", "b"],
  ],
  [["approve"], []],
  [["approve", "approve", "approve"], []],
])("of two calls that wait, the decisions %j run %j", async (types, expected) => {
  const { ran, resume } = await paused({ free: false, a: true, b: true });
  await resume(answer(...types));
  expect(ran.toSorted()).toEqual([...expected, "free"]);
});

test("each interrupt can be answered by its id", async () => {
  const { ran, interrupts, resume } = await paused({ a: true, b: true });
  expect(interrupts.map(({ value }) => value.actionRequests[0].name)).toEqual(["a", "b"]);
  await resume({ [interrupts[0].id]: answer("reject"), [interrupts[1].id]: answer("approve") });
  expect(ran).toEqual(["b"]);
});

test.each([
  ["reject", []],
  ["approve", ["a"]],
])("the decision to %s holds although the rule no longer asks", async (type, expected) => {
  let asks = true;
  const { ran, resume } = await paused({ a: () => asks });
  asks = false;
  await resume(answer(type));
  expect(ran).toEqual(expected);
});
