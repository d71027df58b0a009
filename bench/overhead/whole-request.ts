import assert from "node:assert/strict";
import {
  AssistantMessage,
  type ITokenizer,
  OutputMode,
  PromptElement,
  type PromptPiece,
  Raw,
  renderPrompt,
  SystemMessage,
  UserMessage,
} from "@vscode/prompt-tsx";
import { countTokens } from "gpt-tokenizer";
import { createPromptContext, ToolSession } from "inject-prompt";
import { sdkFormat } from "../../packages/adapters/src/ai-sdk/sdk-format.js";
import { checkRatio, measure, printTimes } from "./measure.js";
import { makeTools, prose } from "./workload.js";

interface Message {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
}

/** Roomy, so that neither side spends time on cutting. */
const MAX_TOKENS = 128_000;

const ctx = createPromptContext({ input: "" });

function conversation(length: number): Message[] {
  const turns = Array.from({ length: length - 1 }, (_, index): Message => ({
    role: index % 2 ? "assistant" : "user",
    content: prose(5_000 + index, 300),
  }));
  return [{ role: "system", content: prose(4_999, 300) }, ...turns];
}

/** The path that the agent and the adapters take: context, collection, placement and receipt. */
function ours(messages: readonly Message[]): () => Promise<unknown> {
  const budget = { maxTokens: MAX_TOKENS, countTokens: (text: string) => countTokens(text) };
  const session = new ToolSession({ tools: makeTools(10, 20), budget, onReceipt: () => {} });
  const format = sdkFormat();
  const model = { provider: "local", modelId: "any" };
  return () =>
    session.chat.inject(format, { messages: [...messages], model, tools: session.definitions });
}

const tokenLength = (part: Raw.ChatCompletionContentPart): number =>
  part.type === Raw.ChatCompletionContentPartKind.Text ? countTokens(part.text) : 0;

const tokenizer: ITokenizer<OutputMode.Raw> = {
  mode: OutputMode.Raw,
  tokenLength,
  countMessageTokens: ({ content }) => content.reduce((sum, part) => sum + tokenLength(part), 0),
};

function promptTsx(messages: readonly Message[]): () => Promise<unknown> {
  const tools = makeTools(10, 20);
  const elements = { system: SystemMessage, user: UserMessage, assistant: AssistantMessage };
  class Request extends PromptElement {
    render(): PromptPiece {
      const segments = tools.flatMap((tool) => tool.formatPrompt?.(ctx, undefined as never) || []);
      const children = [
        ...segments.map((text) => vscpp(SystemMessage, { priority: 1 }, text)),
        ...messages.map(({ role, content }) => vscpp(elements[role], {}, content)),
      ];
      return vscpp(vscppf, {}, ...children) as PromptPiece;
    }
  }
  return async () =>
    (await renderPrompt(Request, {}, { modelMaxPromptTokens: MAX_TOKENS }, tokenizer)).messages;
}

/** A whole request under a token budget, beside `@vscode/prompt-tsx`. */
export async function wholeRequest(): Promise<boolean> {
  const results = [];
  for (const length of [20, 200]) {
    const messages = conversation(length);
    const tasks = { "inject-prompt": ours(messages), "@vscode/prompt-tsx": promptTsx(messages) };
    for (const task of Object.values(tasks)) {
      const notes = JSON.stringify(await task()).match(/Note \d+:/g);
      assert.equal(notes?.length, length + 10);
    }
    const times = await measure(tasks);
    printTimes(`A whole request of ${length} messages, with a real tokenizer and a budget`, times);
    results.push(
      checkRatio(
        "prompt-tsx / ours",
        times["@vscode/prompt-tsx"] / times["inject-prompt"],
        "at least",
        10,
      ),
    );
  }
  return results.every(Boolean);
}
