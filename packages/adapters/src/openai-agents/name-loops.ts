import type { Tool } from "@openai/agents";
import type { HostRun } from "../../../core/src/host.js";

/**
 * Has the tools tell `run` which of the SDK's loops the next model call belongs to. The SDK shows
 * a run's context to each tool's `isEnabled` just before that call, but never to the model.
 */
export function nameLoops<Context>(tools: Tool<Context>[], run: HostRun): Tool<Context>[] {
  for (const tool of tools) {
    if (tool.type !== "function") continue;
    const { isEnabled } = tool;
    tool.isEnabled = (context, agent) => {
      run.enterLoop(context);
      return isEnabled(context, agent);
    };
  }
  return tools;
}
