import { Agent, Runner, RunState, setTracingDisabled, Usage } from "@openai/agents";
import { assistantMessage, functionCall } from "@openai/agents/testing";
import { openSession } from "inject-prompt";
import { withToolSession } from "inject-prompt/openai-agents";
import { before, type Host, ID, summarised } from "../shop.js";

// Tracing would call OpenAI.
setTracingDisabled(true);

function modelOf(script) {
  async function getResponse({ systemInstructions, input }) {
    const reply = await script.next([systemInstructions, input]);
    const item =
      typeof reply === "string"
        ? assistantMessage(reply)
        : functionCall(reply.name, reply.input, { callId: reply.id });
    return { id: "response", output: [item], usage: new Usage() };
  }
  async function* getStreamedResponse(request) {
    yield { type: "response_done", response: await getResponse(request) };
  }
  return { getResponse, getStreamedResponse };
}

function filterFor(compaction) {
  return ({ modelData }) => {
    const { input } = modelData;
    if (input.length < 7) return modelData;
    const kept =
      compaction === "prunes" ? [input[0], ...input.slice(-2)] : summarised(input, compaction);
    return { ...modelData, input: kept };
  };
}

export const openaiAgentsHost: Host = ({ store, script, tools, stream, options, delivery }) => {
  let history = [];
  let paused;
  const open = () => openSession(store, ID, { ...options, tools: tools() });
  const newAgent = async () =>
    new Agent({
      name: "Shop",
      ...withToolSession(await open(), { model: modelOf(script), delivery }),
    });

  async function send(agent, input, { compaction, signal } = {}) {
    const callModelInputFilter = compaction && filterFor(compaction);
    const runner = new Runner({ tracingDisabled: true });
    const result = await runner.run(agent, input, { stream, signal, callModelInputFilter });
    await result.completed;
    if (result.cancelled) throw signal.reason;
    history = result.history;
    paused = result.state.toString();
  }

  return {
    open,
    async say(content, { edit, ...rest } = {}) {
      history = [...before(history, edit), { role: "user", content }];
      await send(await newAgent(), history, rest);
    },
    async approve() {
      const agent = await newAgent();
      const state = await RunState.fromString(agent, paused);
      for (const waiting of state.getInterruptions()) state.approve(waiting);
      await send(agent, state);
    },
  };
};
