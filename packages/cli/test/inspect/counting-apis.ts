/** Settings for a provider's client, whose every request gets this reply, whole or streamed. */
function clientFor(whole: object, events: string[]) {
  const fetch = async (_url: unknown, { body }: { body: string }) =>
    JSON.parse(body).stream
      ? new Response(events.map((event) => `${event}\n\n`).join(""), {
          headers: { "content-type": "text/event-stream" },
        })
      : Response.json(whole);
  return { apiKey: "test", baseURL: "http://127.0.0.1:9", maxRetries: 0, fetch };
}

const message = {
  id: "msg_1",
  type: "message",
  role: "assistant",
  model: "claude-sonnet-4-5",
  usage: {
    input_tokens: 100,
    cache_read_input_tokens: 700,
    cache_creation_input_tokens: 200,
    output_tokens: 1,
  },
};

/** Its `input_tokens` leaves out what the cache read and wrote. */
export const ANTHROPIC = {
  /** Input, cache read, cache write and cost: 100 + 700 × 0.1 + 200 × 1.25. */
  summary: ["1,000", "700", "200", "420"],
  client: clientFor(
    { ...message, content: [{ type: "text", text: "Hi." }], stop_reason: "end_turn" },
    [
      { type: "message_start", message: { ...message, content: [] } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Hi." } },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 2 } },
      { type: "message_stop" },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`),
  ),
};

const completion = { id: "chatcmpl-1", created: 1, model: "gpt-4o" };
const reply = { role: "assistant", content: "Hi." };
const usage = {
  prompt_tokens: 1_000,
  prompt_tokens_details: { cached_tokens: 700 },
  completion_tokens: 2,
  total_tokens: 1_002,
};

export const OPENAI = {
  /** The cost is 300 + 700 × 0.1. */
  summary: ["1,000", "700", "0", "370"],
  client: clientFor(
    { ...completion, usage, choices: [{ index: 0, message: reply, finish_reason: "stop" }] },
    [
      { choices: [{ index: 0, delta: reply }] },
      { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] },
      { choices: [], usage },
    ]
      .map((chunk) => `data: ${JSON.stringify({ ...completion, ...chunk })}`)
      .concat("data: [DONE]"),
  ),
};

const response = {
  id: "resp_1",
  object: "response",
  created_at: 1,
  model: "gpt-4o",
  status: "completed",
  output: [
    {
      type: "message",
      id: "msg_1",
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text: "Hi.", annotations: [] }],
    },
  ],
  usage: {
    input_tokens: 1_000,
    input_tokens_details: { cached_tokens: 700 },
    output_tokens: 2,
    total_tokens: 1_002,
  },
};

export const RESPONSES = {
  summary: OPENAI.summary,
  client: clientFor(
    response,
    [
      { type: "response.created", response: { ...response, output: [], usage: null } },
      { type: "response.completed", response },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`),
  ),
};
