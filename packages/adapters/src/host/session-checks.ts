import { checkActiveTools } from "../../../core/src/session/active-tools.js";
import type { ToolSession } from "../../../core/src/session/tool-session.js";
import { describeValue } from "../../../core/src/text/describe-value.js";
import type { BaseTool } from "../../../core/src/tool/base-tool.js";
import { checkList } from "./adapter-options.js";

/** By shape, since the session may come from the package's other build. */
export function checkSession(
  session: ToolSession,
  what = "withToolSession's first argument",
): void {
  if (typeof session?.chat?.inject !== "function") {
    throw new TypeError(
      `${what} must be a ToolSession, but is ${describeValue(session)}. ` +
        `Make one for each conversation: new ToolSession({ tools }).`,
    );
  }
}

/** A host would take a `BaseTool` for one of its own, and never call its hook. */
export function checkHostTools(tools: readonly unknown[]): void {
  const stray = tools.find((tool) => typeof (tool as BaseTool | null)?.toPrompt === "function");
  if (stray) {
    throw new TypeError(
      `tools is for the host's own tools, but has ${stray.constructor.name}. ` +
        `A BaseTool goes in the ToolSession.`,
    );
  }
}

/** Of two tools with one name, a host runs either, and the model cannot tell them apart. */
export function checkNoClash(session: ToolSession, hostNames: readonly unknown[]): void {
  if (hostNames.length === 0) return;
  const taken = new Set(hostNames);
  const clash = session.tools.find(({ name }) => taken.has(name));
  if (clash) {
    throw new RangeError(
      `Two tools are named "${clash.name}": the session's ${clash.constructor.name} and one of ` +
        `the host's own. Rename one, or register it once.`,
    );
  }
}

/** The session's tools that `activeTools` leaves out. */
export function inactiveTools(
  session: ToolSession,
  activeTools: readonly string[] | undefined,
): ReadonlySet<string> {
  if (activeTools === undefined) return new Set();
  checkList("activeTools", activeTools);
  const names = session.tools.map(({ name }) => name);
  checkActiveTools(activeTools, names, " Filter the host's own tools in the host.");
  const active = new Set(activeTools);
  return new Set(names.filter((name) => !active.has(name)));
}
