import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { ToolSession } from "inject-prompt";
import { type SnapshotStore, withToolSession } from "inject-prompt/langchain";
import {
  createAgent,
  createMiddleware,
  humanInTheLoopMiddleware,
  modelRetryMiddleware,
  type Runtime,
  tool,
} from "langchain";
import { z } from "zod";

declare const session: ToolSession;
declare const model: BaseChatModel;
declare const database: SnapshotStore;

const weather = tool(({ city }) => city, {
  name: "weather",
  schema: z.object({ city: z.string() }),
});
const counter = createMiddleware({
  name: "Counter",
  stateSchema: z.object({ count: z.number().default(0) }),
});

export const plain = withToolSession(session);
await createAgent({ model, ...withToolSession(session) }).invoke({ messages: "Go" });
createAgent({
  model: "openai:gpt-5",
  ...withToolSession(async () => session, { snapshots: database }),
});

const agent = createAgent({
  model,
  responseFormat: z.object({ score: z.number() }),
  contextSchema: z.object({ language: z.string() }),
  ...withToolSession(
    (threadId) => (threadId.startsWith("a") ? session : Promise.resolve(session)),
    {
      tools: [weather],
      middleware: [counter, modelRetryMiddleware(), humanInTheLoopMiddleware({ interruptOn: {} })],
      maxSessions: 10,
      snapshots: new Map(),
      locale: ({ context }: Runtime<{ language: string }>) => context.language,
    },
  ),
});
const result = await agent.invoke({ messages: "Go" }, { context: { language: "de" } });
export const numbers: number[] = [result.count, result.structuredResponse.score];

// @ts-expect-error The state of the application's middleware keeps its type.
export const notAny: string = result.count;
// @ts-expect-error So does the context.
await agent.invoke({ messages: "Go" }, { context: { language: 5 } });
// @ts-expect-error The function must give a session.
withToolSession(() => [weather]);
// @ts-expect-error The model goes to createAgent.
withToolSession(session, { model });
