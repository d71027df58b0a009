import assert from "node:assert/strict";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { type BaseTool, createPromptContext, PromptCollector } from "inject-prompt";
import { checkRatio, measure, printTimes } from "./measure.js";
import { makeTools } from "./workload.js";

const ctx = createPromptContext({ input: "What is open?" });
const nextCtx = createPromptContext({ input: "What is open?", step: 1 });

function concatenate(tools: readonly BaseTool[]): string {
  let prompt = "";
  for (const tool of tools) {
    const text = tool.formatPrompt?.(ctx, undefined as never);
    if (text) prompt += `${text}\n\n`;
  }
  return prompt;
}

function chatPromptTemplate(tools: readonly BaseTool[]): () => Promise<{ content: unknown }[]> {
  const injecting = tools.filter((tool) => tool.formatPrompt);
  const source = injecting.map(({ name }) => `{${name}}\n\n`).join("");
  const template = ChatPromptTemplate.fromMessages([["system", source]]);
  return () => {
    const values: Record<string, unknown> = {};
    for (const tool of injecting) values[tool.name] = tool.formatPrompt?.(ctx, undefined as never);
    return template.formatMessages(values);
  };
}

function collecting(tools: readonly BaseTool[]) {
  const collector = new PromptCollector(tools);
  return () => collector.collect("chat", ctx);
}

/** `collect`, with its receipt, beside the alternatives and as the tools grow. */
export async function collect(): Promise<boolean> {
  const tools = makeTools(10, 20);
  const ours = collecting(tools);
  const langchain = chatPromptTemplate(tools);
  const expected = ours()
    .segments.map(({ text }) => `${text}\n\n`)
    .join("");
  assert.equal(concatenate(tools), expected);
  assert.equal((await langchain())[0]?.content, expected);

  const changing = new PromptCollector(makeTools(10, 20, true));
  let call = 0;
  const times = await measure({
    collect: ours,
    "hand-written loop": () => concatenate(tools),
    ChatPromptTemplate: langchain,
    "collect, 1,000 more plain tools": collecting(makeTools(10, 1_020)),
    "collect, 100 injecting tools": collecting(makeTools(100, 20)),
    "collect, all 10 segments new on every call": () =>
      changing.collect("chat", call++ % 2 ? ctx : nextCtx),
    "the same, and its receipt is read": () =>
      changing.collect("chat", call++ % 2 ? ctx : nextCtx).receipt,
  });
  printTimes("30 tools, of which 10 inject 200 characters", times);
  return [
    checkRatio(
      "collect / hand-written loop",
      times.collect / times["hand-written loop"],
      "at most",
      5,
    ),
    checkRatio(
      "all segments new / hand-written loop",
      times["collect, all 10 segments new on every call"] / times["hand-written loop"],
      "at most",
      10,
    ),
    checkRatio(
      "ChatPromptTemplate / collect",
      times.ChatPromptTemplate / times.collect,
      "at least",
      4,
    ),
    checkRatio(
      "1,000 more plain tools",
      times["collect, 1,000 more plain tools"] / times.collect,
      "at most",
      1.2,
    ),
    checkRatio(
      "ten times the injecting tools",
      times["collect, 100 injecting tools"] / times.collect,
      "at most",
      12,
    ),
  ].every(Boolean);
}
