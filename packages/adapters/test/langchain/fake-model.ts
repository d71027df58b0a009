import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, AIMessageChunk } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import { line, type Reply, type Request } from "../conformance/host.js";

const ROLES = { human: "user", ai: "assistant" };

export const linesOf = (messages) =>
  messages.map(({ type, content, tool_calls = [] }) => {
    const blocks = typeof content === "string" ? [{ text: content }] : content;
    return line(ROLES[type] ?? type, [
      ...blocks.map(({ text = "(attachment)" }) => text).filter(Boolean),
      ...tool_calls.map(({ name }) => `(${name})`),
    ]);
  });

/** A chat model that can stream, and records each request with its tools. */
export class FakeModel extends BaseChatModel {
  readonly requests: Request[] = [];
  readonly #respond: (request: Request) => Reply | Promise<Reply>;
  #calls = 0;

  constructor(replies: Reply[] | ((request: Request) => Reply | Promise<Reply>)) {
    super({});
    this.#respond = Array.isArray(replies) ? () => replies[this.requests.length - 1] : replies;
  }

  _llmType() {
    return "fake";
  }

  bindTools(tools) {
    return this.withConfig({ tools });
  }

  async _generate(messages, { tools }) {
    const message = new AIMessage(await this.#reply(messages, tools));
    return { generations: [{ text: message.text, message }] };
  }

  async *_streamResponseChunks(messages, { tools }) {
    const message = new AIMessageChunk(await this.#reply(messages, tools));
    yield new ChatGenerationChunk({ text: message.text, message });
  }

  async #reply(messages, tools = []) {
    const request = {
      lines: linesOf(messages),
      tools: tools.map(({ name, description, schema }) => ({
        name,
        description,
        parameters: schema && toJsonSchema(schema),
      })),
      // `lc_kwargs` is the constructor's argument, and repeats the other fields.
      messages: messages
        .filter(({ type }) => type !== "system")
        .map((message) => ({ ...message, lc_kwargs: undefined })),
    };
    this.requests.push(request);
    const reply = await this.#respond(request);
    if (typeof reply === "string") return { content: reply };
    if ("overloaded" in reply) throw new Error("Overloaded");
    const toCall = ({ name, input }) => ({ name, args: input, id: `call-${++this.#calls}` });
    return { content: "", tool_calls: reply.calls.map(toCall) };
  }
}
