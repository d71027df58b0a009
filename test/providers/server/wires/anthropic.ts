import { call, image, result, text, thinking } from "../transcript.js";
import { awsEvent, serverSentEvent } from "./framing.js";

const READERS = {
  text: (block) => text(block.text),
  image: ({ source }) => image(source.data ?? source.url),
  thinking: (block) => thinking(block.thinking, block.signature),
  tool_use: ({ id, name, input }) => call(id, name, JSON.stringify(input)),
  server_tool_use: ({ id, name }) => ({ type: "server-call", id, name, text: "" }),
  tool_result: ({ tool_use_id, content }) =>
    result(tool_use_id, Array.isArray(content) ? content.map((p) => p.text).join("\n") : content),
};

const readMessage = ({ role, content }) => ({
  role,
  blocks: content.map((block) => ({
    ...READERS[block.type](block),
    breakpoint: block.cache_control,
  })),
});

const stop = ({ calls }) => ({ stop_reason: calls.length > 0 ? "tool_use" : "end_turn" });

const usageOf = ({ usage: { fresh, read, output } }) => ({
  input_tokens: fresh,
  cache_read_input_tokens: read,
  output_tokens: output,
});

function eventsOf(reply) {
  const blocks = [
    [
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: reply.thinking },
      { type: "signature_delta", signature: reply.signature },
    ],
    ...(reply.text ? [[text(""), { type: "text_delta", text: reply.text }]] : []),
    ...reply.calls.map(({ id, name, json }) => [
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: json },
    ]),
  ];
  return [
    { type: "message_start", message: { id: reply.id, usage: usageOf(reply) } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: stop(reply), usage: usageOf(reply) },
    { type: "message_stop" },
  ];
}

export const anthropicMessages = {
  checkShape: ({ messages }) =>
    messages[0]?.role !== "user" && "the first message must be the user's",
  read: ({ system, messages, tools = [] }) => ({
    tools: tools.map(({ name, description, input_schema, cache_control: breakpoint }) => ({
      name,
      description,
      input_schema,
      breakpoint,
    })),
    messages: [...(system ? [{ role: "system", content: system }] : []), ...messages].map(
      readMessage,
    ),
  }),
  write: (reply) => ({
    type: "message",
    content: [
      { type: "thinking", thinking: reply.thinking, signature: reply.signature },
      ...(reply.text ? [text(reply.text)] : []),
      ...(reply.searches
        ? [{ type: "server_tool_use", id: `s${reply.id}`, name: "web_search", input: {} }]
        : []),
      ...reply.calls.map(({ id, name, json }) => ({
        type: "tool_use",
        id,
        name,
        input: JSON.parse(json),
      })),
    ],
    ...stop(reply),
    usage: usageOf(reply),
  }),
  events: (reply) => eventsOf(reply).map(serverSentEvent),
};

/** The same messages through Bedrock's InvokeModel. */
export const bedrockInvoke = {
  ...anthropicMessages,
  events: (reply) =>
    eventsOf(reply).map((event) =>
      awsEvent("chunk", { bytes: Buffer.from(JSON.stringify(event)).toString("base64") }),
    ),
};
