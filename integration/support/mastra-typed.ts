// Uses the AI SDK adapter in Mastra with no cast. It is type-checked, and never run.
import { openai } from "@ai-sdk/openai";
import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { Memory } from "@mastra/memory";
import { ToolSession } from "inject-prompt";
import { withToolSession } from "inject-prompt/ai-sdk";
import { z } from "zod";

const session = new ToolSession({ tools: [] });
const model = openai("gpt-5");
const base = { id: "cook", name: "Cook", instructions: "Be brief.", memory: new Memory() };
const inputSchema = z.object({ city: z.string() });
const weather = createTool({
  id: "weather",
  description: "The weather in a city.",
  inputSchema,
  execute: async ({ city }) => `Sunny in ${city}`,
});

new Agent({ ...base, ...withToolSession(session, { model }) });
new Agent({ ...base, ...withToolSession(session, { model, tools: { weather } }) });
const ours = withToolSession(session, { model });
new Agent({ ...base, model: ours.model, tools: { ...ours.tools, weather } });
