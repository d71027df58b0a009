import { Agent, MemorySession, tool } from "@openai/agents";
import { withToolSession } from "inject-prompt/openai-agents";
import { z } from "zod";
import { callable, injecting } from "../../../core/test/support.js";
import { at, calling, sessionOf } from "../conformance/host.js";
import { conformance } from "../conformance/suite.js";
import { openaiAgentsHost, requestsOf, runner, scripted } from "./host.js";

conformance("@openai/agents", openaiAgentsHost);

const hinted = (position = "system_msg_prompt") =>
  sessionOf([injecting("hint", () => "Hi.", at(position))]).session;

test("after a handoff, only the new agent's segments are sent", async () => {
  const model = scripted([calling("transfer_to_Billing"), "Done."]);
  const { session } = sessionOf([injecting("invoice", () => "Invoice 7.")]);
  const billing = new Agent({ name: "Billing", ...withToolSession(session, { model }) });
  const triage = new Agent({
    name: "Triage",
    handoffs: [billing],
    ...withToolSession(hinted(), { model }),
  });
  await runner.run(triage, "Go");

  const [first, second] = requestsOf(model).map(({ lines }) => lines);
  expect(first).toEqual(["system: Hi.", "user: Go"]);
  expect(second[0]).toBe("system: Invoice 7.");
  expect(second.join()).not.toContain("Hi.");
});

test("a run that waits for an approval goes on with its segments, and stores none", async () => {
  const model = scripted([calling("pay"), "Done."]);
  const parameters = z.object({});
  const pay = tool({
    name: "pay",
    description: "Pay.",
    parameters,
    needsApproval: true,
    execute: () => "paid",
  });
  const session = hinted("after_intermediate_msg_prompt");
  const agent = new Agent({ name: "Clerk", ...withToolSession(session, { model, tools: [pay] }) });
  const options = { session: new MemorySession() };

  const { state, interruptions } = await runner.run(agent, "Go", options);
  state.approve(interruptions[0]);
  await runner.run(agent, state, options);

  expect(requestsOf(model)[1].lines).toEqual([
    "user: Go",
    "assistant: (pay)",
    "tool: paid + [Hi.]",
  ]);
  expect(String(state) + JSON.stringify(await options.session.getItems())).not.toContain("Hi.");
});

test.each([
  ["a string", "function_call_result", "raw", ["tool: raw + [Hi.]"]],
  [
    "a list",
    "function_call_result",
    [{ type: "input_image", image: "data:," }],
    ["tool: (attachment) + [Hi.]"],
  ],
  [
    "an image",
    "function_call_result",
    { type: "image", image: "data:," },
    ["tool: (attachment)", "user: [Hi.]"],
  ],
  [
    "a screenshot",
    "computer_call_result",
    { type: "computer_screenshot", data: "" },
    ["computer_call_result: ", "user: [Hi.]"],
  ],
])("the last position follows a result that is %s", async (_, type, output, expected) => {
  const model = scripted(["Done."]);
  const wrapped = withToolSession(hinted("after_intermediate_msg_prompt"), { model }).model;
  const input = [
    { role: "user", content: "Go" },
    { type, name: "look", callId: "1", output },
  ];
  await wrapped.getResponse({ input, tools: [], handoffs: [], modelSettings: {} });

  expect(requestsOf(model)[0].lines).toEqual(["user: Go", ...expected]);
});

test.each(["conversationId", "previousResponseId"])(
  "%s, which stores requests, is refused",
  async (key) => {
    const model = scripted(["Done."]);
    const agent = new Agent({ name: "Clerk", ...withToolSession(hinted(), { model }) });

    await expect(runner.run(agent, "Go", { [key]: "id" })).rejects.toThrow(
      "segments would pile up",
    );
    expect(model.calls).toEqual([]);
  },
);

test.each([
  { previous_response_id: "id" },
  { conversation: "id" },
  { extra_body: { conversation: "id" } },
  { extraBody: { previous_response_id: "id" } },
])("so is the providerData %j", async (providerData) => {
  const model = scripted(["Done."]);
  const spread = withToolSession(hinted(), { model });
  const agent = new Agent({ name: "Clerk", modelSettings: { providerData }, ...spread });

  await expect(runner.run(agent, "Go")).rejects.toThrow("segments would pile up");
  expect(model.calls).toEqual([]);
});

test("with every tool turned off, no call to one is demanded", async () => {
  const model = scripted(["Done."]);
  const { session } = sessionOf([callable("ping", () => "pong")]);
  const spread = withToolSession(session, { model, activeTools: [] });
  await runner.run(
    new Agent({ name: "Clerk", modelSettings: { toolChoice: "required" }, ...spread }),
    "Go",
  );

  expect(model.firstCall.request.tools).toEqual([]);
  expect(model.firstCall.request.modelSettings.toolChoice).toBeUndefined();
});

test.each([
  [undefined, "withToolSession needs options { model, tools }"],
  [{}, "model must be an Agents SDK model or a model's name"],
  [{ model: "gpt-5", tools: {} }, "tools must be an array"],
  [withToolSession(hinted(), { model: scripted([]) }), "comes from withToolSession"],
])("wrong options are refused (%#)", (options, message) => {
  expect(() => withToolSession(hinted(), options)).toThrow(message);
});
