// Arguments and results that a host would clone, store or read in a way of its own.
import { z } from "zod";
import { callable } from "../../core/test/support.js";
import * as ai from "ai";
import { withToolSession } from "inject-prompt/ai-sdk";
import { scriptedModel } from "inject-prompt/testing";
import { sessionOf } from "./conformance/host.js";
import { langchainHost } from "./langchain/host.js";
import { openaiAgentsHost } from "./openai-agents/host.js";

class Secret {
  #text;
  constructor(text) {
    this.#text = text;
  }
  read() {
    return this.#text;
  }
}

const field = (transform) => z.object({ at: z.string().transform(transform) });

test.each([
  ["a URL", field((at) => new URL(`app:${at}`)), ({ at }) => at.pathname, "app:"],
  ["a function", field((at) => () => at), ({ at }) => at(), ""],
  ["an instance with private fields", field((at) => new Secret(at)), ({ at }) => at.read(), ""],
  ["no object", field(String).transform(({ at }) => at), (at) => at, ""],
])(
  "in the AI SDK, a schema that gives %s runs, and each call stays readable",
  async (_, paramsSchema, execute, prefix) => {
    const { session } = sessionOf([callable("open", execute, { paramsSchema })]);
    const toolCalls = ["a", "b"].map((at) => ({ name: "open", input: { at } }));
    const model = scriptedModel([{ toolCalls }, "Done."]);
    const spread = withToolSession(session, { model });
    await ai.generateText({ ...spread, prompt: "Go", stopWhen: ai.stepCountIs(2) });

    const [, calls, results] = model.requests[1].prompt.map(({ content }) => content);
    expect(calls.map(({ input }) => input)).toEqual([{ at: `${prefix}a` }, { at: `${prefix}b` }]);
    expect(results.map(({ output }) => output.value)).toEqual(["a", "b"]);
  },
);

describe.each([
  ["LangChain", langchainHost((session) => session)],
  ["OpenAI Agents", openaiAgentsHost],
])('in %s, with results: "values"', (_, host) => {
  test.each([
    [{ n: 1n }, /\{"n":"?1"?\}/],
    [{ type: "text", text: "hi", more: 1 }, /"more":1/],
    [{ type: "file", file: "a.txt" }, /"file":"a.txt"/],
    [[{ type: "image", image: "cat.png" }], /"image":"cat.png"/],
    [[{ type: "file", name: "a.txt" }], /"name":"a.txt"/],
  ])("value %# reaches the model whole, with its note, in later turns too", async (value, text) => {
    const find = callable("find", (_args, { appendNote }) => (appendNote("Be brief."), value));
    const replies = [{ calls: [{ name: "find", input: {} }] }, "One.", "Two."];
    const chat = host.open({
      session: sessionOf([find]).session,
      replies,
      options: { results: "values" },
    });
    await chat.turn("Q1");
    await chat.turn("Q2");

    const result = chat.requests[2].lines[2];
    expect(result).toMatch(text);
    expect(result).toContain("Be brief.");
  });
});
