import { getPromptPosition } from "../declaration/metadata.js";
import type { BaseTool } from "../tool/base-tool.js";

// Global, so that it holds across the ES module and CommonJS builds.
const registry = globalThis as Record<symbol, WeakSet<BaseTool> | undefined>;
const claimed = (registry[Symbol.for("inject-prompt.claimed-tools")] ??= new WeakSet());

/** Claims all of a session's injecting tools, or none if another session has any of them. */
export function claimTools(tools: readonly BaseTool[]): void {
  const owned = tools.filter((tool) => getPromptPosition(tool) && tool.shared !== true);
  const taken = owned.find((tool) => claimed.has(tool));
  if (taken) {
    throw new Error(
      `This instance of ${taken.constructor.name} ("${taken.name}") belongs to another session, ` +
        `and would show one conversation's data to another. Construct new tools for each ` +
        `session, or set shared = true on a tool that holds nothing of any conversation.`,
    );
  }
  for (const tool of owned) claimed.add(tool);
}
