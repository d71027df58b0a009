import { jest } from "@jest/globals";
import * as ai7 from "ai7";
import { callable, injecting } from "../../core/test/support.js";
import { calling, chatSession, eventsOf, lines } from "./support.js";

// The real AI SDK 7, under the name that the agent imports.
const generateText = jest.fn(ai7.generateText);
const streamText = jest.fn(ai7.streamText);
jest.unstable_mockModule("ai", () => ({ ...ai7, generateText, streamText }));

test.each([
  ["run", generateText, (session, input) => session.run(input)],
  ["stream", streamText, async (session, input) => (await eventsOf(session.stream(input))).at(-1)],
])("%s works on AI SDK 7", async (_, sdkCall, turn) => {
  const tools = [injecting("hint", () => "Be kind."), callable("ping", () => "pong")];
  const { session, model } = await chatSession([calling("ping"), "Done.", "Again."], tools);
  const image = { type: "file", data: "iVBORw0KGgo=", mediaType: "image/png" };

  const first = await turn(session, {
    role: "user",
    content: [{ type: "text", text: "Go" }, image],
  });
  expect(first).toMatchObject({ text: "Done.", steps: 2 });
  expect(first.usage.inputTokens).toBeGreaterThan(0);
  await turn(session, "More");

  expect(sdkCall).toHaveBeenCalledTimes(3);
  expect(lines(model.requests[2].prompt)).toEqual([
    "system: Be kind.",
    "user: Go | (file)",
    "assistant: (ping)",
    "tool: pong",
    "assistant: Done.",
    "user: More",
  ]);
});
