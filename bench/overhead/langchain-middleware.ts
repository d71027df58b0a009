import assert from "node:assert/strict";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { ChatResult } from "@langchain/core/outputs";
import { createPromptContext, ToolSession } from "inject-prompt";
import { withToolSession } from "inject-prompt/langchain";
import {
  AIMessage,
  type AnyAgentMiddleware,
  type BaseMessage,
  createAgent,
  createMiddleware,
  type ModelRequest,
} from "langchain";
import { checkRatio, measure, printTimes } from "./measure.js";
import { makeTools, prose } from "./workload.js";

const SYSTEM = prose(4_999, 300);
const ctx = createPromptContext({ input: "" });

/** Answers at once, and keeps the last system prompt for checking. */
class InstantModel extends BaseChatModel {
  system = "";

  _llmType(): string {
    return "instant";
  }

  override bindTools(): this {
    return this;
  }

  async _generate([first]: BaseMessage[]): Promise<ChatResult> {
    this.system = first?.text ?? "";
    return { generations: [{ text: "Done.", message: new AIMessage("Done.") }] };
  }
}

type AddText = (request: ModelRequest, text: string) => ModelRequest;

/** The way that LangChain documents. */
const toMessage: AddText = (request, text) => ({
  ...request,
  systemMessage: request.systemMessage.concat(text),
});

/** Deprecated, and loses the system message's blocks and cache marks, but is cheaper. */
const toString: AddText = (request, text) => ({
  ...request,
  systemPrompt: request.systemPrompt + text,
});

function oneEach(contributors: number, add: AddText): AnyAgentMiddleware[] {
  return makeTools(contributors, 0).map((tool) =>
    createMiddleware({
      name: tool.name,
      wrapModelCall: (request, handler) =>
        handler(add(request, `\n\n${tool.formatPrompt?.(ctx, undefined as never)}`)),
    }),
  );
}

function ours(contributors: number): readonly AnyAgentMiddleware[] {
  return withToolSession(new ToolSession({ tools: makeTools(contributors, 0) })).middleware;
}

function oneCall(middleware: readonly AnyAgentMiddleware[]): () => Promise<string> {
  const model = new InstantModel({});
  const agent = createAgent({ model, systemPrompt: SYSTEM, middleware });
  return async () => {
    await agent.invoke({ messages: "Hello" });
    return model.system;
  };
}

/** Prints what each way adds to a run of one model call, and gives the documented way over ours. */
async function compare(contributors: number): Promise<number> {
  const tasks = {
    ours: oneCall(ours(contributors)),
    message: oneCall(oneEach(contributors, toMessage)),
    string: oneCall(oneEach(contributors, toString)),
  };
  const sent = await tasks.ours();
  assert.equal(sent.match(/Note \d+:/g)?.length, contributors + 1);
  assert.deepEqual([await tasks.message(), await tasks.string()], [sent, sent]);

  const { bare, ...times } = await measure({ bare: oneCall([]), ...tasks });
  printTimes(`A LangChain call with ${contributors} contributors`, {
    "the agent alone": bare,
    "added by inject-prompt": times.ours - bare,
    "added by one middleware each": times.message - bare,
    "added by one each, with the deprecated systemPrompt": times.string - bare,
  });
  return (times.message - bare) / (times.ours - bare);
}

/** Our overhead per call, beside one LangChain middleware for each contributor. */
export async function langchainMiddleware(): Promise<boolean> {
  await compare(10);
  return checkRatio("one middleware each / ours", await compare(100), "at least", 5);
}
