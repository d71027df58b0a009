import { ChatAnthropic } from "@langchain/anthropic";
import { withToolSession } from "inject-prompt/langchain";
import { createAgent } from "langchain";
import { callable } from "../../../core/test/support.js";
import { messagesWire } from "../clients/wires.js";
import { everyPosition, sessionOf } from "../conformance/host.js";

const SEARCH = { type: "server_tool_use", id: "s", name: "web_search", input: { query: "x" } };
const FOUND = { type: "web_search_tool_result", tool_use_id: "s", content: [] };
const ping = (id) => ({ type: "tool_use", id, name: "ping", input: {} });

test.each([
  ["v0", false],
  ["v0", true],
  ["v1", false],
])(
  "no text follows the results while Claude's server tool is pending (%s, streaming: %s)",
  async (outputVersion, streaming) => {
    const replies = [[SEARCH, ping("a")], [FOUND, ping("b")], [{ type: "text", text: "Done." }]];
    const endings = [];
    async function fetch(_url, { body }) {
      endings.push([JSON.parse(body).messages.at(-1).content].flat().map(({ type }) => type));
      const usage = { input_tokens: 1, output_tokens: 1 };
      const id = `msg_${replies.length}`;
      const reply = { id, role: "assistant", content: replies.shift(), usage };
      return streaming ? new Response(messagesWire.eventsOf(reply).join("")) : Response.json(reply);
    }
    const model = new ChatAnthropic({
      ...{ model: "claude-sonnet-4-6", apiKey: "test", outputVersion, streaming, maxRetries: 0 },
      clientOptions: { baseURL: "http://127.0.0.1:9", fetch },
    });
    const { session } = sessionOf([...everyPosition(), callable("ping", () => "pong")]);
    await createAgent({ model, ...withToolSession(session) }).invoke({ messages: "Go" });

    expect(endings[1]).toEqual(["tool_result"]);
    expect(endings[2].at(-1)).not.toBe("tool_result");
  },
);
