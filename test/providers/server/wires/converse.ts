import { call, image, result, text, thinking } from "../transcript.js";
import { awsEvent } from "./framing.js";

function readBlock({ toolUse, toolResult, reasoningContent, ...block }) {
  if (toolUse) return call(toolUse.toolUseId, toolUse.name, JSON.stringify(toolUse.input));
  if (toolResult) {
    return result(toolResult.toolUseId, toolResult.content.map((part) => part.text).join("\n"));
  }
  if (reasoningContent) {
    return thinking(reasoningContent.reasoningText.text, reasoningContent.reasoningText.signature);
  }
  return block.image ? image(block.image.source.bytes) : text(block.text);
}

/** A cache point is a block of its own, after the one that it marks. */
const readMessage = ({ role, content }) => ({
  role,
  blocks: content.flatMap((block, at) =>
    block.cachePoint ? [] : { ...readBlock(block), breakpoint: content[at + 1]?.cachePoint },
  ),
});

const stop = ({ calls }) => ({ stopReason: calls.length > 0 ? "tool_use" : "end_turn" });

const usageOf = ({ usage: { fresh, read, output } }) => ({
  inputTokens: fresh,
  cacheReadInputTokens: read,
  outputTokens: output,
  totalTokens: fresh + read + output,
});

export const bedrockConverse = {
  checkShape({ messages, toolConfig }) {
    if (messages.some(({ role }, at) => role !== (at % 2 ? "assistant" : "user"))) {
      return "roles must alternate, starting with the user";
    }
    const contents = messages.map(({ content }) => content);
    const marksNothing = (block, at, all) => block.cachePoint && (!at || all[at - 1].cachePoint);
    if (contents.some((blocks) => blocks.some(marksNothing))) return "a cache point marks nothing";
    return !toolConfig && contents.flat().some((block) => block.toolUse) && "toolConfig is missing";
  },
  read: ({ system = [], messages, toolConfig }) => ({
    tools: toolConfig?.tools.map((tool) => tool.toolSpec) ?? [],
    messages: [
      ...(system.length > 0 ? [{ role: "system", content: system }] : []),
      ...messages,
    ].map(readMessage),
  }),
  write(reply) {
    const content = [
      { reasoningContent: { reasoningText: { text: reply.thinking, signature: reply.signature } } },
      ...(reply.text ? [{ text: reply.text }] : []),
      ...reply.calls.map(({ id, name, json }) => ({
        toolUse: { toolUseId: id, name, input: JSON.parse(json) },
      })),
    ];
    const output = { message: { role: "assistant", content } };
    return { output, ...stop(reply), usage: usageOf(reply) };
  },
  events(reply) {
    const thought = [{ text: reply.thinking }, { signature: reply.signature }];
    const blocks = [
      { deltas: thought.map((reasoningContent) => ({ reasoningContent })) },
      ...(reply.text ? [{ deltas: [{ text: reply.text }] }] : []),
      ...reply.calls.map(({ id, name, json }) => ({
        start: { toolUse: { toolUseId: id, name } },
        deltas: [{ toolUse: { input: json } }],
      })),
    ];
    return [
      ...blocks.flatMap(({ start, deltas }, contentBlockIndex) => [
        ...(start ? [awsEvent("contentBlockStart", { contentBlockIndex, start })] : []),
        ...deltas.map((delta) => awsEvent("contentBlockDelta", { contentBlockIndex, delta })),
        awsEvent("contentBlockStop", { contentBlockIndex }),
      ]),
      awsEvent("messageStop", stop(reply)),
      awsEvent("metadata", { usage: usageOf(reply) }),
    ];
  },
};
