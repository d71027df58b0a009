import { Agent, type Model, run, type RunContext, tool, webSearchTool } from "@openai/agents";
import type { ToolSession } from "inject-prompt";
import { withToolSession } from "inject-prompt/openai-agents";
import { z } from "zod";

declare const session: ToolSession;
declare const model: Model;

interface User {
  name: string;
}

const greet = tool({
  name: "greet",
  description: "Greet the user.",
  parameters: z.object({}),
  execute: (_args, run?: RunContext<User>) => `Hello, ${run?.context.name}`,
});

export const plain = withToolSession(session, { model });
const billing = new Agent({ name: "Billing", ...withToolSession(session, { model: "gpt-5" }) });
Agent.create({ name: "Triage", handoffs: [billing], ...withToolSession(session, { model }) });
new Agent<User>({ name: "Host", ...withToolSession(session, { model }) });
new Agent<User>({
  name: "Host",
  ...withToolSession(session, { model, tools: [greet, webSearchTool()] }),
});

const judge = new Agent({
  name: "Judge",
  outputType: z.object({ score: z.number() }),
  ...withToolSession(session, { model, tools: [greet] }),
});
const { finalOutput } = await run(judge, "Go", { context: { name: "Ada" } });
export const score: number | undefined = finalOutput?.score;

// @ts-expect-error The model is required.
withToolSession(session, {});
// @ts-expect-error It must be a model.
withToolSession(session, { model: 5 });
// @ts-expect-error The result is not `any`.
export const notAny: number = plain.model;
