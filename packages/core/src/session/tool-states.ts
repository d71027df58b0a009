import { SnapshotError } from "../errors.js";
import { toJson } from "../json/to-json.js";
import { describeError } from "../text/describe-error.js";
import type { BaseTool } from "../tool/base-tool.js";

type States = Readonly<Record<string, unknown>>;

/** A shared tool's state is no one conversation's, so it is neither saved nor overwritten. */
const keepsState = (tool: BaseTool): boolean =>
  tool.saveState !== undefined && tool.shared !== true;

export function saveStates(tools: readonly BaseTool[]): States {
  const entries = tools.filter(keepsState).flatMap((tool) => {
    const state = tool.saveState?.();
    return state === undefined ? [] : [[tool.name, toJson(state, `${tool.name}.saveState()`)]];
  });
  return Object.fromEntries(entries);
}

/** Returns the states that no tool took. */
export function restoreStates(tools: readonly BaseTool[], states: States): States {
  const unclaimed = new Map(Object.entries(states));
  for (const tool of tools.filter(keepsState)) {
    if (!unclaimed.has(tool.name)) continue;
    try {
      tool.restoreState?.(unclaimed.get(tool.name));
    } catch (cause) {
      const { message } = describeError(cause);
      throw new SnapshotError(`Tool "${tool.name}" refused its saved state: ${message}`, { cause });
    }
    unclaimed.delete(tool.name);
  }
  return Object.fromEntries(unclaimed);
}
