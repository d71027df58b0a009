import * as ai6 from "ai";
import * as ai7 from "ai7";
import { Agent, ChatLLM } from "inject-prompt/agent";
import { scriptedModel } from "inject-prompt/testing";
import { z } from "zod";

describe.each([
  ["AI SDK 6", ai6],
  ["AI SDK 7", ai7],
])("scriptedModel under %s", (_version, sdk) => {
  const add = sdk.tool({
    inputSchema: z.object({ a: z.number(), b: z.number() }),
    execute: ({ a, b }) => a + b,
  });
  const script = [
    { reasoning: "I should add.", toolCalls: [{ name: "add", input: { a: 1, b: 2 } }] },
    "The sum is 3.",
  ];
  const run = { prompt: "1 + 2?", tools: { add }, stopWhen: sdk.stepCountIs(5) };

  it("drives a tool loop, and records each request", async () => {
    const model = scriptedModel(script);
    const { text, steps } = await sdk.generateText({ model, ...run });

    expect(text).toBe("The sum is 3.");
    expect(steps[0].reasoningText).toBe("I should add.");
    expect(steps.map(({ finishReason }) => finishReason)).toEqual(["tool-calls", "stop"]);
    expect(model.requests.map(({ prompt }) => prompt.length)).toEqual([1, 3]);
    expect(model.requests[0].tools).toMatchObject([{ name: "add" }]);
    expect(model.requests[1].prompt[2].content).toMatchObject([{ output: { value: 3 } }]);
  });

  it("streams the same replies a word at a time", async () => {
    const result = sdk.streamText({ model: scriptedModel(script), ...run });
    const pieces = [];
    for await (const piece of result.textStream) pieces.push(piece);

    expect(pieces).toEqual(["The ", "sum ", "is ", "3."]);
    expect((await result.steps)[0].toolResults).toMatchObject([{ output: 3 }]);
    expect((await result.totalUsage).outputTokens).toBeGreaterThan(0);
  });

  it("passes a file's URL on without a download", async () => {
    const model = scriptedModel(["A cat."]);
    const file = { type: "file", mediaType: "image/png", data: new URL("http://127.0.0.1:9/a") };
    await sdk.generateText({ model, messages: [{ role: "user", content: [file] }] });
    expect(JSON.stringify(model.requests[0].prompt)).toContain("http://127.0.0.1:9/a");
  });

  it("says so when the script runs out", async () => {
    await expect(sdk.generateText({ model: scriptedModel([script[0]]), ...run })).rejects.toThrow(
      "ran out of replies: this is call 2, and the script has 1",
    );
  });
});

describe("scriptedModel", () => {
  const ask = (model, more = {}) => ai6.generateText({ model, prompt: "Hi", ...more });

  it("computes a reply from the request", async () => {
    const model = scriptedModel([async ({ prompt }) => `You said ${prompt[0].content[0].text}`]);
    expect((await ask(model)).text).toBe("You said Hi");
  });

  it("throws a scripted error, records that call, and goes on", async () => {
    const model = scriptedModel([new Error("Overloaded"), "Better now."]);
    await expect(ask(model)).rejects.toThrow("Overloaded");
    expect((await ask(model)).text).toBe("Better now.");
    expect(model.requests).toHaveLength(2);
  });

  it("sends a string input as it is", async () => {
    const model = scriptedModel([{ toolCalls: [{ name: "add", input: '{"a":' }] }]);
    const { content } = await model.doGenerate({ prompt: [] });
    expect(content).toMatchObject([{ type: "tool-call", input: '{"a":' }]);
  });

  it("gives no reply to a call that was aborted meanwhile", async () => {
    const stop = new AbortController();
    const model = scriptedModel([() => (stop.abort(new Error("Stopped")), "Too late.")]);
    await expect(ask(model, { abortSignal: stop.signal })).rejects.toThrow("Stopped");
  });

  it("never repeats a call id in a conversation that another instance began", async () => {
    const agent = () => {
      const model = scriptedModel([{ toolCalls: [{ name: "look" }] }, "Done."]);
      return new Agent({ llm: new ChatLLM({ model }) });
    };
    const first = await agent().createSession();
    await first.run("One");
    const second = await agent().resume(first.save());
    await second.run("Two");

    const results = second.history.filter(({ role }) => role === "tool");
    expect(results.map(({ content }) => content[0].toolCallId)).toEqual(["call-1", "call-2"]);
  });

  it("takes the identity of the model that it stands in for", () => {
    const identity = { provider: "anthropic.messages", modelId: "claude-sonnet-4-5" };
    expect(scriptedModel([], identity)).toMatchObject(identity);
  });

  it.each([[undefined], [42], [{ txt: "Hi" }], [{ toolCalls: [{ toolName: "add" }] }]])(
    "refuses the reply %j, and shows the right shape",
    async (reply) => {
      await expect(ask(scriptedModel([reply]))).rejects.toThrow(/Reply 1 .*toolCalls\?/);
    },
  );

  it("refuses a script that is not an array", () => {
    expect(() => scriptedModel("Hi")).toThrow("takes an array of replies");
  });
});
