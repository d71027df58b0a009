import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessageChunk, RemoveMessage } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { Command, MemorySaver } from "@langchain/langgraph";
import { openSession, ToolSession } from "inject-prompt";
import { withToolSession } from "inject-prompt/langchain";
import {
  ClearToolUsesEdit,
  contextEditingMiddleware,
  createAgent,
  summarizationMiddleware,
} from "langchain";
import { before, type Host, ID, SUMMARY } from "../shop.js";

class ScriptModel extends BaseChatModel {
  constructor(readonly next) {
    super({});
  }

  _llmType() {
    return "script";
  }

  bindTools() {
    return this;
  }

  async _generate(messages) {
    const reply = await this.next(messages.map(({ content }) => content));
    const message = new AIMessageChunk(
      typeof reply === "string"
        ? reply
        : { content: "", tool_calls: [{ id: reply.id, name: reply.name, args: reply.input }] },
    );
    return { generations: [{ text: message.text, message }] };
  }

  async *_streamResponseChunks(messages) {
    yield new ChatGenerationChunk((await this._generate(messages)).generations[0]);
  }
}

/** The question and three steps are seven messages. */
const trigger = { messages: 7 };

function middlewareFor(compaction) {
  if (compaction === "prunes") {
    const edit = new ClearToolUsesEdit({ trigger, keep: { messages: 1 } });
    return contextEditingMiddleware({ edits: [edit] });
  }
  const model = new FakeListChatModel({ responses: [SUMMARY] });
  const keep = { messages: compaction === "summarises" ? 2 : 0 };
  return summarizationMiddleware({ model, trigger, keep });
}

/** @param way whether the adapter opens each thread's session, or the application does */
export const langchainHost =
  (way: "snapshots" | "openSession"): Host =>
  ({ store, script, tools, stream, options, delivery }) => {
    const checkpointer = new MemorySaver();
    const configurable = { thread_id: ID };
    const open = () => openSession(store, ID, { ...options, tools: tools() });

    async function send(input, { compaction, signal } = {}) {
      const own = { delivery, middleware: compaction ? [middlewareFor(compaction)] : [] };
      const create = () => new ToolSession({ ...options, tools: tools() });
      const agent = createAgent({
        model: new ScriptModel((request) => script.next(request)),
        checkpointer,
        ...(way === "snapshots"
          ? withToolSession(create, { ...own, snapshots: store })
          : withToolSession(await open(), own)),
      });
      const config = { configurable, signal, recursionLimit: 50 };
      if (!stream) return void (await agent.invoke(input, config));
      for await (const chunk of await agent.stream(input, { ...config, streamMode: "messages" }))
        void chunk;
    }

    return {
      open,
      async say(text, { edit, ...rest } = {}) {
        const stored = (await checkpointer.get({ configurable }))?.channel_values.messages ?? [];
        const kept = before(stored, edit, ({ type }) => type === "human");
        const removals = stored.slice(kept.length).map(({ id }) => new RemoveMessage({ id }));
        return send({ messages: [...removals, text] }, rest);
      },
      approve: () => send(new Command({ resume: { decisions: [{ type: "approve" }] } })),
    };
  };
