import { Agent, ChatLLM } from "inject-prompt/agent";
import { before, type Host, ID, summarised } from "../shop.js";
import { sdkModel } from "./ai-sdk.js";

const PAUSE = new Error("Paused");

/** The agent prunes nothing itself: the application stops the run, edits the history and goes on. */
function compacted(history, compaction) {
  const [question, ...steps] = history.slice(0, -1);
  const kept =
    compaction === "prunes" ? [question, ...steps.slice(-2)] : summarised(steps, "summarises");
  return [...kept, history.at(-1)];
}

export const agentHost: Host = ({ store, script, tools, stream, options, delivery }) => {
  function open(history?, activeTools?) {
    const llm = new ChatLLM({ model: sdkModel(script), delivery });
    return new Agent({ ...options, llm, tools, activeTools }).openSession(store, ID, undefined, {
      history,
    });
  }
  const drain = async (events) => {
    for await (const event of events) void event;
  };
  async function goOn(history, runOptions?) {
    const session = await open(history);
    await (stream ? drain(session.continueStream(runOptions)) : session.continue(runOptions));
  }

  return {
    open,
    async say(text, { edit, compaction, signal } = {}) {
      const pause = new AbortController();
      const pauseAtStep3 = ({ step }) => void (compaction && step === 3 && pause.abort(PAUSE));
      const session = await open((stored) => before(stored, edit), pauseAtStep3);
      const runOptions = { signal: signal ?? pause.signal, approve: () => pause.abort(PAUSE) };
      try {
        await (stream ? drain(session.stream(text, runOptions)) : session.run(text, runOptions));
      } catch (error) {
        if (error !== PAUSE) throw error;
        if (compaction) await goOn((stored) => compacted(stored, compaction));
      }
    },
    approve: () => goOn(undefined, { approve: () => true }),
  };
};
