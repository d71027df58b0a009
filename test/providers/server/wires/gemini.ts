import { call, image, result, text, thinking } from "../transcript.js";
import { serverSentEvent } from "./framing.js";

function readContent({ role, parts }) {
  // The signature comes on the first part after the thought.
  const signature = parts.find((part) => part.thoughtSignature)?.thoughtSignature;
  const readPart = ({ functionCall: asked, functionResponse: answer, inlineData, ...part }) => {
    if (asked) return call(asked.id, asked.name, JSON.stringify(asked.args));
    if (answer) return result(answer.id, answer.response.content);
    if (inlineData) return image(inlineData.data);
    return part.thought ? thinking(part.text, signature) : text(part.text);
  };
  return { role: role === "model" ? "assistant" : role, blocks: parts.map(readPart) };
}

function partsOf(reply) {
  const [first = { text: "" }, ...rest] = [
    ...(reply.text ? [{ text: reply.text }] : []),
    ...reply.calls.map(({ id, name, json }) => ({
      functionCall: { id, name, args: JSON.parse(json) },
    })),
  ];
  return [
    { text: reply.thinking, thought: true },
    { ...first, thoughtSignature: reply.signature },
    ...rest,
  ];
}

function ending(parts, { usage: { fresh, read, output } }) {
  return {
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount: fresh + read,
      cachedContentTokenCount: read,
      candidatesTokenCount: output,
    },
  };
}

export const geminiContent = {
  checkShape: ({ contents }) =>
    contents.some(({ role }) => role !== "user" && role !== "model") &&
    "a turn's role must be user or model",
  read: ({ systemInstruction: system, contents, tools = [] }) => ({
    tools: tools.flatMap((tool) => tool.functionDeclarations),
    messages: [...(system ? [{ ...system, role: "system" }] : []), ...contents].map(readContent),
  }),
  write: (reply) => ending(partsOf(reply), reply),
  events: (reply) =>
    [
      ...partsOf(reply).map((part) => ({
        candidates: [{ content: { role: "model", parts: [part] } }],
      })),
      ending([], reply),
    ].map(serverSentEvent),
};
