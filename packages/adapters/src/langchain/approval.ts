import type { HITLRequest, HITLResponse, Runtime } from "langchain";
import {
  deniedResult,
  shownArguments,
  type ToolCall,
  type ToolOutput,
} from "../../../core/src/host.js";

/** Runs the call. One that needs approval first pauses the graph, as `humanInTheLoopMiddleware` does. */
export async function executeOrPause(
  { name, args: written }: { readonly name: string; readonly args: unknown },
  call: ToolCall,
  { interrupt }: Runtime,
): Promise<ToolOutput> {
  if (!(await call.needsApproval())) return call.execute();
  const args = shownArguments(call.args, written) as Record<string, unknown>;
  const request: HITLRequest = {
    actionRequests: [{ name, args, description: `The tool ${name} needs approval.` }],
    reviewConfigs: [{ actionName: name, allowedDecisions: ["approve", "reject"] }],
  };
  const [decision] = (interrupt?.(request) as Partial<HITLResponse> | undefined)?.decisions ?? [];
  if (decision?.type === "approve") return call.execute();
  return deniedResult(decision?.type === "reject" ? decision.message : undefined);
}
