import { generateText } from "ai";
import { PNG } from "./harness.js";
import { ALL, connect, SETTINGS } from "./targets.js";

const text = (value, more = {}) => ({ type: "text", text: value, ...more });
const say = (role, content = "Hi") => ({ role, content });
const [system, user, assistant] = ["system", "user", "assistant"].map((role) => say(role));

async function post(server, body) {
  const response = await server.fetch(SETTINGS.baseURL, { body: JSON.stringify(body) });
  return { status: response.status, json: await response.json() };
}

async function expectRefusal(target, body, complaint) {
  const { server } = connect(target);
  expect((await post(server, body)).status).toBe(400);
  expect(server.refusals).toEqual([expect.stringContaining(complaint)]);
}

test.each(ALL)("the %s package reads a reply and a refusal from its server", async (target) => {
  const { model } = connect(target);
  expect((await generateText({ model, prompt: "Hi" })).text).toBe("Done.");
  await expect(generateText({ model, prompt: "Hi \ud83d" })).rejects.toThrow("a lone surrogate");
});

describe("Chat Completions", () => {
  const calls = (name = "f", json = "{}", ids = ["a"]) => ({
    role: "assistant",
    tool_calls: ids.map((id) => ({ id, function: { name, arguments: json } })),
  });
  const answer = (id = "a") => ({ role: "tool", tool_call_id: id, content: "42" });
  const picture = [{ type: "image_url", image_url: { url: PNG } }];
  const two = calls("f", "{}", ["a", "b"]);

  test.each([
    ["OpenAI Chat", "has no call", [user, answer()]],
    ["OpenAI Chat", "not directly followed", [user, calls(), system, answer()]],
    ["OpenAI Chat", "not directly followed", [user, two, answer(), user, answer("b")]],
    ["OpenAI Chat", "not directly followed", [user, two, answer()]],
    ["OpenAI Chat", "illegal tool name", [user, calls("a.b"), answer()]],
    ["OpenAI Chat", "not an object", [user, calls("f", '"{"'), answer()]],
    ["OpenAI Chat", "only user messages", [say("system", picture), user]],
    ["OpenAI Chat", "no content", [user, say("assistant", ""), user]],
    ["Mistral", "cannot follow a tool message", [user, calls(), answer(), user]],
    ["Mistral", "an assistant or tool message", [user, calls(), answer(), system]],
    ["Mistral", "an assistant or tool message", [user, assistant, system, user]],
    ["Mistral", "two user messages", [user, user]],
    ["OpenAI-compatible", "only the first message", [system, system, user]],
    ["OpenAI-compatible", "only the first message", [user, system]],
    ["OpenAI-compatible", "must be a string", [say("user", [text("a"), text("b")])]],
    ["OpenAI-compatible", "must be sent back", [user, calls(), answer()]],
  ])("%s refuses: %s (%#)", (target, complaint, messages) =>
    expectRefusal(target, { messages }, complaint),
  );
});

describe("OpenAI Responses", () => {
  const call = { type: "function_call", call_id: "a", name: "f", arguments: "{}" };
  const output = { type: "function_call_output", call_id: "a", output: "42" };
  const forged = { type: "reasoning", summary: [text("Hm")], encrypted_content: "x" };

  test.each([
    ["no such item", [user, { type: "item_reference", id: "rs_0" }, user]],
    ["has no call", [user, output]],
    ["must be sent back", [user, call, output]],
    ["invalid thinking signature", [user, forged, call, output]],
  ])("it refuses: %s", (complaint, input) =>
    expectRefusal("OpenAI Responses", { input }, complaint),
  );
});

describe("Gemini", () => {
  const turn = (role, ...parts) => ({ role, parts });
  const hi = turn("user", { text: "Hi" });
  const call = turn("model", { functionCall: { id: "a", name: "f", args: {} } });
  const response = { functionResponse: { id: "a", name: "f", response: { content: "42" } } };

  test.each([
    ["user or model", [hi, turn("system", { text: "Hi" })]],
    ["cannot share its message", [hi, call, turn("user", response, { text: "Hi" })]],
    ["has no call", [hi, call, turn("user", response, response)]],
    ["must be sent back", [hi, call, turn("user", response)]],
    ["cannot be the assistant's", [hi, turn("model", { text: "Hi" })]],
  ])("it refuses: %s", (complaint, contents) => expectRefusal("Gemini", { contents }, complaint));
});

describe("Bedrock Converse", () => {
  const hi = say("user", [{ text: "Hi" }]);
  const call = say("assistant", [{ toolUse: { toolUseId: "a", name: "f", input: {} } }]);
  const result = { toolResult: { toolUseId: "a", content: [{ text: "42" }] } };
  const toolConfig = { tools: [{ toolSpec: { name: "f" } }] };

  test.each([
    ["must alternate", { messages: [hi, hi] }],
    ["is blank", { messages: [say("user", [{ text: " " }])] }],
    ["marks nothing", { messages: [say("user", [{ cachePoint: {} }, { text: "Hi" }])] }],
    ["only user messages", { system: [{ image: { source: { bytes: PNG } } }], messages: [hi] }],
    ["toolConfig is missing", { messages: [hi, call, say("user", [result])] }],
    ["cannot share", { toolConfig, messages: [hi, call, say("user", [result, { text: "Hi" }])] }],
  ])("it refuses: %s", (complaint, body) =>
    expectRefusal("Llama on Bedrock Converse", body, complaint),
  );
});

describe("Anthropic", () => {
  const [rule, hi, reply] = ["system", "user", "assistant"].map((role) => say(role, [text("Hi")]));
  const marked = (ttl?) => text("Hi", { cache_control: { type: "ephemeral", ttl } });
  const call = say("assistant", [{ type: "tool_use", id: "a", name: "f", input: {} }]);
  const result = { type: "tool_result", tool_use_id: "a", content: "42" };
  const thought = { type: "thinking", thinking: "Hm", signature: "x" };
  const markedThought = say("assistant", [{ ...thought, cache_control: {} }, text("Hi")]);

  test.each([
    ["Claude Sonnet 4.5", "only the first message", [hi, rule]],
    ["Claude Opus 4.8", "must be the user's", [rule, hi]],
    ["Claude Opus 4.8", "must follow a user turn", [hi, reply, rule, hi]],
    ["Claude Opus 4.8", "must follow a user turn", [hi, rule, hi]],
    ["Claude Opus 4.8", "cannot be the assistant's", [hi, reply]],
    ["Claude Opus 4.8", "is blank", [say("user", [text("")])]],
    ["Claude Opus 4.8", "not directly followed", [hi, call, say("user", [text("Hi"), result])]],
    ["Claude Opus 4.8", "invalid thinking", [hi, say("assistant", [thought, text("Hi")]), hi]],
    ["Claude Opus 4.8", "more than four", [say("user", Array(5).fill(marked()))]],
    ["Claude Opus 4.8", "1h breakpoint after", [say("user", [marked(), marked("1h")])]],
    ["Claude Opus 4.8", "breakpoint on thinking", [hi, markedThought, hi]],
  ])("%s refuses: %s (%#)", (target, complaint, messages) =>
    expectRefusal(target, { messages }, complaint),
  );

  const withoutThinking = (body, at) => body.messages[at].content.shift();

  test.each([
    ["appending", 200, (body) => body.messages.push(rule)],
    ["moving a breakpoint", 200, (body) => (body.system = [marked()])],
    ["removing the first thinking", 200, (body) => withoutThinking(body, 1)],
    ["removing thinking from the middle", 400, (body) => withoutThinking(body, 3)],
    ["changing the system prompt", 400, (body) => (body.system = [text("Ho")])],
    ["changing the tools", 400, (body) => (body.tools = [{ name: "f" }])],
    ["taking a segment back", 400, (body) => (body.messages[4] = hi)],
  ])("with bound thinking, %s gets a %i", async (_, status, change) => {
    const { server } = connect("Claude Opus 5.5");
    const withSegment = say("user", [text("Hi"), text("Segment")]);
    const body = { system: [text("Hi")], messages: [hi] };
    for (const next of [hi, withSegment, hi]) {
      const { json } = await post(server, body);
      body.messages.push(say("assistant", json.content), next);
    }
    change(body);
    expect((await post(server, body)).status).toBe(status);
    expect(server.refusals).toEqual(status === 200 ? [] : [expect.stringContaining("is bound")]);
  });
});
