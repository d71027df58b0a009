import { MultimodalPrompt } from "inject-prompt";
import { scriptedModel } from "inject-prompt/testing";
import { z } from "zod";
import { callable, deepFreeze, fail, injecting } from "../../../core/test/support.js";
import { at, everyPosition, sessionOf } from "../conformance/host.js";
import { conformance, conformanceOfVariant } from "../conformance/suite.js";
import { aiSdkHost, linesOf } from "./host.js";

const PNG = "iVBORw0KGgo=";
const hinted = () => sessionOf([injecting("hint", () => "Hi.")]).session;

/** The conformance suite, and what only this host has, for one version of `ai`. */
export function aiSdkSuite(version: 6 | 7, ai, withToolSession): void {
  conformance(`ai ${version}`, aiSdkHost(ai, withToolSession, "functions"));
  conformanceOfVariant(`ai ${version}'s ToolLoopAgent`, aiSdkHost(ai, withToolSession, "agent"));

  test("the SDK's repair hook sees bad arguments, and execute gets what JSON cannot hold", async () => {
    const paramsSchema = z.object({ tags: z.array(z.string()).transform((tags) => new Set(tags)) });
    const { session } = sessionOf([callable("tag", ({ tags }) => tags.size, { paramsSchema })]);
    const model = scriptedModel([{ toolCalls: [{ name: "tag", input: { tags: "a" } }] }]);
    const { toolResults } = await ai.generateText({
      ...withToolSession(session, { model }),
      prompt: "Go",
      experimental_repairToolCall: async ({ toolCall }) => ({
        ...toolCall,
        input: '{"tags":["a","a","b"]}',
      }),
    });

    expect(toolResults).toMatchObject([{ input: { tags: ["a", "b"] }, output: "2" }]);
  });

  test("a value that a user interface stored as JSON reaches the model with its notes", async () => {
    const execute = (_args, { appendNote }) => (appendNote("Be brief."), new Map([["hat", 1]]));
    const first = sessionOf([callable("cart", execute)]).session;
    const model = scriptedModel([{ toolCalls: [{ name: "cart" }] }, "Done."]);
    const options = { model, results: "values" };
    const { toolResults } = await ai.generateText({
      ...withToolSession(first, options),
      prompt: "Go",
    });
    const { toolCallId, input, output } = JSON.parse(JSON.stringify(toolResults[0]));
    const messages = await ai.convertToModelMessages([
      { role: "user", parts: [{ type: "text", text: "Go" }] },
      {
        role: "assistant",
        parts: [{ type: "tool-cart", state: "output-available", toolCallId, input, output }],
      },
    ]);
    const second = sessionOf([callable("cart", execute)]).session.restore(first.save());
    await ai.generateText({ ...withToolSession(second, options), messages });

    expect(linesOf(model.requests[1].prompt).at(-1)).toMatch(/^tool: .*"hat".* \+ \[Be brief.\]$/);
  });

  test("parts and settings from a later release pass through, unchanged", async () => {
    const model = scriptedModel(["Done."]);
    const future = { type: "hologram", depth: 3 };
    const request = deepFreeze({
      prompt: [
        { role: "assistant", content: [future], mood: "calm" },
        { role: "user", content: [future], mood: "curious" },
      ],
      futureSetting: true,
    });
    await withToolSession(sessionOf(everyPosition()).session, { model }).model.doGenerate(request);

    const text = { type: "text", text: expect.stringContaining("<context-") };
    expect(model.requests[0]).toEqual({
      prompt: [
        { role: "system", content: "FIRST 0" },
        request.prompt[0],
        { role: "user", content: [text, future, text], mood: "curious" },
      ],
      futureSetting: true,
    });
  });

  test("a segment's image has the shape that the SDK gives the user's own", async () => {
    const image = { type: "image", image: `data:image/png;base64,${PNG}` } as const;
    const screen = injecting("screen", () => new MultimodalPrompt({ parts: [image] }));
    const model = scriptedModel(["Done."]);
    await ai.generateText({
      ...withToolSession(sessionOf([screen]).session, { model }),
      messages: [{ role: "user", content: [{ type: "file", data: PNG, mediaType: "image/png" }] }],
    });

    const files = model.requests[0].prompt[0].content.filter(({ type }) => type === "file");
    expect(files).toEqual([files[1], files[0]]);
  });

  test("a tool's failure is marked as an error", async () => {
    const model = scriptedModel([{ toolCalls: [{ name: "save" }] }, "Done."]);
    const { session } = sessionOf([callable("save", fail(new Error("Disk full")))]);
    const stopWhen = ai.stepCountIs(2);
    await ai.generateText({ ...withToolSession(session, { model }), prompt: "Go", stopWhen });

    expect(model.requests[1].prompt.at(-1).content[0].output).toEqual({
      type: "error-text",
      value: "Error: Disk full",
    });
  });

  test("a model that prepareStep swaps in continues the turn", async () => {
    const small = scriptedModel([{ toolCalls: [{ name: "ping" }] }]);
    const large = scriptedModel(["Done."]);
    const { session } = sessionOf([
      injecting("step", ({ step }) => `Step ${step}`),
      callable("ping", () => "pong"),
    ]);
    await ai.generateText({
      ...withToolSession(session, { model: small }),
      prepareStep: ({ stepNumber }) =>
        stepNumber > 0 ? { model: withToolSession(session, { model: large }).model } : undefined,
      prompt: "Go",
      stopWhen: ai.stepCountIs(2),
    });

    expect(linesOf(large.requests[0].prompt)[0]).toBe("system: Step 1");
  });

  test("a streamed call that fails for good is prefetched afresh when it is made again", async () => {
    let fetches = 0;
    const live = injecting("live", (_ctx, value) => value, { prepare: () => `Fetch ${++fetches}` });
    const model = scriptedModel([new Error("Bad key"), "Done."]);
    const spread = withToolSession(sessionOf([live]).session, { model });
    const stream = () => ai.streamText({ ...spread, prompt: "Go", onError() {} }).consumeStream();
    await stream();
    await stream();

    expect(linesOf(model.requests[1].prompt)[0]).toBe("system: Fetch 2");
  });

  test.each([
    ["openai.responses", "gpt-5", "ephemeral", "anywhere"],
    ["anthropic.messages", "claude-opus-5-5", "append", "after-user"],
    ["acme", "any", "ephemeral", "one"],
  ])("placement and delivery follow %s/%s", async (provider, modelId, delivery, systemMessages) => {
    const { session, receipts } = sessionOf([
      injecting("hint", () => "Hi.", at("after_input_msg_prompt")),
    ]);
    const model = scriptedModel(["Done."], { provider, modelId });
    await ai.generateText({ ...withToolSession(session, { model }), prompt: "Go" });

    expect(receipts).toMatchObject([{ delivery, placement: { systemMessages } }]);
  });

  test("a model's id is looked up in the default provider", async () => {
    const model = scriptedModel(["Done."]);
    globalThis.AI_SDK_DEFAULT_PROVIDER = ai.customProvider({ languageModels: { small: model } });
    try {
      await ai.generateText({ ...withToolSession(hinted(), { model: "small" }), prompt: "Go" });
    } finally {
      delete globalThis.AI_SDK_DEFAULT_PROVIDER;
    }

    expect(linesOf(model.requests[0].prompt)).toEqual(["system: Hi.", "user: Go"]);
  });

  test.each([
    [undefined, "withToolSession needs options { model, tools, download }"],
    [{}, "model must be an AI SDK language model"],
    [withToolSession(hinted(), { model: scriptedModel([]) }), "comes from withToolSession"],
    [
      { model: scriptedModel([]), tools: { a: callable("a", () => "") } },
      "A BaseTool goes in the ToolSession",
    ],
    [{ model: scriptedModel([]), prompt: "Go" }, 'not "prompt"'],
  ])("wrong options are refused (%#)", (options, message) => {
    expect(() => withToolSession(hinted(), options)).toThrow(message);
  });
}
