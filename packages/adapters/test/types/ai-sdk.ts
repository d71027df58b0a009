import { generateText, type LanguageModel, stepCountIs, streamText, tool, ToolLoopAgent } from "ai";
import type { ToolSession } from "inject-prompt";
import { withToolSession } from "inject-prompt/ai-sdk";
import { scriptedModel } from "inject-prompt/testing";
import { z } from "zod";

declare const session: ToolSession;
declare const model: LanguageModel;

const weather = tool({
  inputSchema: z.object({ city: z.string() }),
  execute: ({ city }) => ({ city, degrees: 21 }),
});

const plain = withToolSession(session, { model });
const mixed = withToolSession(session, { model, tools: { weather }, delivery: "append" });

await generateText({ ...withToolSession(session, { model: "openai/gpt-5" }), prompt: "Go" });
await generateText({ ...withToolSession(session, { model: scriptedModel([]) }), prompt: "Go" });
streamText({ ...plain, prompt: "Go", toolChoice: { type: "tool", toolName: "search_docs" } });
streamText({ ...mixed, prompt: "Go", stopWhen: stepCountIs(5) });
await new ToolLoopAgent({ ...plain, instructions: "Be brief." }).generate({ prompt: "Go" });
await new ToolLoopAgent({ ...mixed, activeTools: ["weather", "search_docs"] }).stream({
  prompt: "Go",
});

const result = await generateText({
  ...mixed,
  prompt: "Go",
  activeTools: ["weather", "search_docs"],
  prepareStep: () => ({ model: withToolSession(session, { model }).model }),
});
export const names: string[] = result.toolCalls.map(({ toolName }) => toolName);
for (const each of result.staticToolResults) {
  if (each.toolName !== "weather") continue;
  each.output.degrees satisfies number;
  // @ts-expect-error The host's own tool keeps its types.
  each.output.degrees satisfies string;
}
mixed.tools.weather satisfies typeof weather;

// @ts-expect-error The model is required.
withToolSession(session, {});
// @ts-expect-error It must be a model.
withToolSession(session, { model: 5 });
// @ts-expect-error There is no such delivery.
withToolSession(session, { model, delivery: "post" });
// @ts-expect-error The result is not `any`.
export const notAny: number = plain.model;
