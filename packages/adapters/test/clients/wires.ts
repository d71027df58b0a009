// The strict servers' wires, with the fields and events that the official clients insist on.
import { anthropicMessages } from "../../../../test/providers/server/wires/anthropic.js";
import { compatibleChat, openaiChat } from "../../../../test/providers/server/wires/chat.js";
import { openaiResponses } from "../../../../test/providers/server/wires/responses.js";

const named = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

export const asBlocks = (content) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

/** Adds `events`, which streams whatever `write` gives. */
const streaming = (wire, eventsOf) => ({
  ...wire,
  eventsOf,
  events: (reply) => eventsOf(wire.write(reply)),
});

function blockEvents(block, index) {
  const { type, text, input } = block;
  const [start, delta] = {
    text: [{ text: "" }, { type: "text_delta", text }],
    tool_use: [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(input) }],
  }[type] ?? [{}];
  return [
    { type: "content_block_start", index, content_block: { ...block, ...start } },
    ...(delta ? [{ type: "content_block_delta", index, delta }] : []),
    { type: "content_block_stop", index },
  ];
}

export const messagesWire = streaming(
  {
    ...anthropicMessages,
    read: (body) =>
      anthropicMessages.read({
        ...body,
        system: asBlocks(body.system),
        messages: body.messages.map(({ role, content }) => ({ role, content: asBlocks(content) })),
      }),
    write: (reply) => ({ id: reply.id, role: "assistant", ...anthropicMessages.write(reply) }),
  },
  ({ content, stop_reason, ...message }) =>
    [
      { type: "message_start", message: { ...message, content: [] } },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: { stop_reason }, usage: message.usage },
      { type: "message_stop" },
    ].map(named),
);

const chunksOf = ({ choices: [{ message, finish_reason }], usage }) =>
  [
    { id: "1", choices: [{ index: 0, delta: message }] },
    { id: "1", choices: [{ index: 0, delta: {}, finish_reason }] },
    { id: "1", choices: [], usage },
  ].map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`);

export const chatWire = streaming(openaiChat, chunksOf);
export const compatibleWire = streaming(compatibleChat, chunksOf);

export const responsesWire = streaming(
  {
    ...openaiResponses,
    checkShape: (body) =>
      /"parsed(_arguments)?":/.test(JSON.stringify(body))
        ? "an unknown parameter"
        : openaiResponses.checkShape(body),
    read: (body) =>
      openaiResponses.read({
        ...body,
        input: [
          ...(body.instructions ? [{ role: "system", content: body.instructions }] : []),
          ...body.input,
        ],
      }),
    write: (reply) => ({
      object: "response",
      status: "completed",
      ...openaiResponses.write(reply),
    }),
  },
  (response) =>
    [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      { type: "response.completed", response },
    ].map(named),
);
