import { readFileSync } from "node:fs";

/** Exports a tool, and `runAgent`, which resolves to `INJECTED` if the tool reached the model. */
export const MEMORY = readFileSync(new URL("fixtures/memory.ts", import.meta.url), "utf8");

export const INJECTED = "Ada likes tea.";

/** A tool in plain JavaScript, for a script in which `core` is the package's root. */
export const UNITS = `
class Units extends core.BaseTool {
  name = "units";
  description = "The user's units.";
  formatPrompt() { return "Use metric units."; }
}
core.InjectPrompt({ chat: "system_msg_prompt", desk: "system_prompt" })(Units);
`;
