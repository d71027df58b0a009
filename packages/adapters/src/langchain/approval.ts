import type { HITLRequest, HITLResponse, Runtime } from "langchain";
import {
  deniedResult,
  shownArguments,
  type ToolCall,
  type ToolOutput,
} from "../../../core/src/host.js";
import type { RequestedCall } from "./runs.js";

/** LangGraph's notes on the running task. No public API tells what `interrupt` is about to return. */
interface Scratchpad {
  readonly interruptCounter: number;
  /** The answers to this task's own interrupts. */
  readonly resume: readonly unknown[];
  /** An answer that names no interrupt. Every paused task gets it. */
  readonly nullResume?: unknown;
  readonly currentTaskInput?: { readonly lg_tool_call?: unknown };
}

/** The answer that a resumed task has waiting, and whether the reply's other calls get it too. */
function waitingAnswer({ configurable }: Runtime): { answer: unknown; isShared: boolean } {
  const pad = configurable?.__pregel_scratchpad as Scratchpad | undefined;
  const own = pad?.resume[pad.interruptCounter + 1];
  const isTaskForAllCalls = pad !== undefined && !pad.currentTaskInput?.lg_tool_call;
  return { answer: own ?? pad?.nullResume, isShared: own === undefined && !isTaskForAllCalls };
}

const decisionsIn = (answer: unknown): HITLResponse["decisions"] => {
  const { decisions } = Object(answer) as Partial<HITLResponse>;
  return Array.isArray(decisions) ? decisions : [];
};

/**
 * Runs the call. One that needs approval first pauses the graph, as `humanInTheLoopMiddleware` does.
 *
 * @param waitingCalls the ids of the reply's calls that need approval, this one included, in order
 */
export async function executeOrPause(
  { id, name, args: written }: RequestedCall,
  call: ToolCall,
  runtime: Runtime,
  waitingCalls: () => Promise<readonly RequestedCall["id"][]>,
): Promise<ToolOutput> {
  const needsApproval = await call.needsApproval();
  const { answer, isShared } = waitingAnswer(runtime);
  // A rule may have changed its mind since the pause. A person's refusal still holds.
  const isRefused = decisionsIn(answer).some((decision) => decision?.type !== "approve");
  if (!needsApproval && !isRefused) return call.execute();

  const args = shownArguments(call.args, written) as Record<string, unknown>;
  const request: HITLRequest = {
    actionRequests: [{ name, args, description: `The tool ${name} needs approval.` }],
    reviewConfigs: [{ actionName: name, allowedDecisions: ["approve", "reject"] }],
  };
  const decisions = decisionsIn(runtime.interrupt?.(request));
  const waiting = isShared || decisions.length > 1 ? await waitingCalls() : [id];
  if (decisions.length !== waiting.length) {
    return deniedResult(
      `${waiting.length} call(s) waited, but the answer had ${decisions.length} decision(s). ` +
        `It needs one for each.`,
    );
  }
  const approvals = decisions.filter((each) => each?.type === "approve").length;
  if (approvals === decisions.length) return call.execute();
  // Interrupts are listed in the order in which calls paused, so a place in the list names no call.
  if (approvals > 0) {
    return deniedResult("To approve only some calls, answer each interrupt by its id.");
  }
  const decision = decisions[waiting.indexOf(id)];
  return deniedResult(decision?.type === "reject" ? decision.message : undefined);
}
