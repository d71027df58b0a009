import { MemorySaver } from "@langchain/langgraph";
import { withToolSession } from "inject-prompt/langchain";
import {
  AIMessage,
  createAgent,
  createMiddleware,
  HumanMessage,
  modelRetryMiddleware,
  tool,
} from "langchain";
import { z } from "zod";
import type { Host } from "../conformance/host.js";
import { conformance, conformanceOfVariant } from "../conformance/suite.js";
import { FakeModel, linesOf } from "./fake-model.js";

const toolFilter = (filtered) =>
  createMiddleware({
    name: "Filter",
    wrapModelCall: (request, handler) =>
      handler({
        ...request,
        tools: request.tools.filter(({ name }) => !filtered().includes(name)),
      }),
  });

const langchainHost = (toArgument): Host => ({
  open({
    session,
    replies,
    stream,
    system,
    ownTools = {},
    filtered,
    retry,
    history = [],
    options,
  }) {
    const model = new FakeModel(replies);
    const own = {
      tools: Object.entries(ownTools).map(([name, run]) =>
        tool(run, { name, schema: z.object({}) }),
      ),
      middleware: [
        ...(retry ? [modelRetryMiddleware({ initialDelayMs: 0 })] : []),
        ...(filtered ? [toolFilter(filtered)] : []),
      ],
    };
    const checkpointer = new MemorySaver();
    const agent = createAgent({
      model,
      systemPrompt: system,
      checkpointer,
      ...(session ? withToolSession(toArgument(session), { ...own, ...options }) : own),
    });
    const configurable = { thread_id: "thread" };
    const storedMessages = async () =>
      (await agent.graph.getState({ configurable })).values.messages;

    return {
      requests: model.requests,
      async turn(input, signal) {
        const state = { messages: [...history.splice(0), input] };
        const config = { configurable, signal };
        if (!stream) return (await agent.invoke(state, config)).messages.at(-1).text;
        let text = "";
        for await (const [chunk] of await agent.stream(state, {
          ...config,
          streamMode: "messages",
        })) {
          if (chunk.type === "ai") text += chunk.text;
        }
        return text;
      },
      async stored() {
        const checkpoints = [];
        for await (const saved of checkpointer.list({ configurable }))
          checkpoints.push(saved.checkpoint);
        return { lines: linesOf(await storedMessages()), json: JSON.stringify(checkpoints) };
      },
    };
  },

  unusual: () => ({
    history: [
      new HumanMessage({ id: "1", content: "Earlier", additional_kwargs: { tag: "option-1" } }),
      new AIMessage({
        id: "2",
        content: [
          { type: "thinking", thinking: "Hm.", signature: "signature-1" },
          { type: "hologram", depth: 3 },
          { type: "text", text: "Yes." },
        ],
        response_metadata: { model_name: "any" },
      }),
    ],
    input: new HumanMessage({
      id: "3",
      name: "ada",
      content: [
        { type: "text", text: "Read this." },
        { type: "file", data: "JVBERg==", mimeType: "application/pdf" },
        { type: "hologram", depth: 4 },
      ],
      additional_kwargs: { tag: "option-2" },
    }),
  }),
});

conformance(
  "langchain with one session",
  langchainHost((session) => session),
);
conformanceOfVariant(
  "langchain with a session for each thread",
  langchainHost((session) => () => session),
);
