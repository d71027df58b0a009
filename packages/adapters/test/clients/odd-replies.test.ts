import { ToolSession } from "inject-prompt";
import { withToolSession as forAnthropic } from "inject-prompt/anthropic";
import { withToolSession as forOpenAI } from "inject-prompt/openai";
import { callable } from "../../../core/test/support.js";

const user = { role: "user", content: "Go" };
const request = { model: "m", messages: [user] };
const sessionOf = (members = {}) =>
  new ToolSession({ tools: [callable("echo", (args) => args, members)] });
const answer = async (tools, reply, given = request) =>
  (await tools.prepare(given)).runTools(reply);

const call = (id, json) => ({ id, type: "function", function: { name: "echo", arguments: json } });
const completion = (tool_calls, finish_reason = "tool_calls") => ({
  choices: [{ finish_reason, message: { role: "assistant", content: null, tool_calls } }],
});

test.each(["1", "", undefined])("two calls with the id %j are approved apart", async (id) => {
  const tools = forOpenAI(sessionOf({ needsApproval: true }));
  const paused = await answer(tools, completion([call(id, '{"n":1}'), call(id, '{"n":2}')]));
  const [first, second] = paused.pending.map(({ toolCallId }) => toolCallId);
  const round = await tools.resume(
    { ...request, messages: [user, ...paused.messages] },
    { decisions: { [first]: false, [second]: true } },
  );
  expect(round.messages).toMatchObject([
    { tool_call_id: first, content: expect.stringContaining("not approved") },
    { tool_call_id: second, content: '{"n":2}' },
  ]);
});

test.each([undefined, null])(
  "a call with %s for arguments runs, and is sent back",
  async (json) => {
    const tools = forOpenAI(sessionOf());
    const round = await answer(tools, completion([call("1", json)]));
    expect(round.results).toMatchObject([{ output: "{}", isError: false }]);
    const next = await tools.prepare({ ...request, messages: [user, ...round.messages] });
    expect(next.request.messages[1].tool_calls).toEqual([call("1", "{}")]);
  },
);

test("a gateway's failure is reported, and runs no call", async () => {
  const tools = forOpenAI(sessionOf());
  await expect(answer(tools, { error: { message: "Rate limit" } })).rejects.toThrow("Rate limit");
  const { results } = await answer(tools, completion([call("1", "")], "error"));
  expect(results).toMatchObject([{ isError: true }]);
});

test("a setting that is added to a request's tool does not reach the session", async () => {
  const session = sessionOf();
  (await forOpenAI(session).prepare(request)).request.tools[0].function.strict = true;
  expect(session.definitions[0]).not.toHaveProperty("strict");
});

test("an own tool that is a generator gives its last value", async () => {
  async function* echo() {
    yield* ["Started.", "Done."];
  }
  const tools = forOpenAI(new ToolSession({ tools: [] }), { tools: { echo } });
  const given = { ...request, tools: [{ type: "function", function: { name: "echo" } }] };
  const { results } = await answer(tools, completion([call("1", "{}")]), given);
  expect(results).toMatchObject([{ output: "Done." }]);
});

test("reasoning that nothing follows is not stored", async () => {
  const said = [
    { type: "reasoning", id: "1", summary: [] },
    { type: "message", role: "assistant", content: [{ type: "output_text", text: "So" }] },
  ];
  const reply = { status: "incomplete", output: [...said, { ...said[0], id: "2" }] };
  const round = await answer(forOpenAI(sessionOf()), reply, { model: "m", input: [user] });
  expect(round.messages).toEqual(said);
});

test("Claude's empty text is not stored", async () => {
  const tools = forAnthropic(sessionOf());
  const use = { type: "tool_use", id: "1", name: "echo", input: {} };
  const { messages } = await answer(tools, { content: [{ type: "text", text: "" }, use] });
  expect(messages[0].content).toEqual([use]);
  expect((await answer(tools, { content: [{ type: "text", text: "\n\n" }] })).messages).toEqual([]);
});
