import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "@jest/globals";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "inject-prompt-")));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Writes files into a new folder outside the checkout, and gives its path. */
export function writeProject(files: Record<string, string | Uint8Array>) {
  const root = mkdtempSync(join(scratch, "project-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

export const IMPORTS = 'import { BaseTool, InjectPrompt } from "inject-prompt";';
export const LEGAL = '{ chat: "system_msg_prompt", desk: "system_prompt" }';

/** A module with one tool, whose decorator is on line 2 and whose `hook` is on line 5. */
export function toolSource({
  position = LEGAL,
  hook = 'formatPrompt() { return "text"; }',
  className = "Tool",
} = {}) {
  return `${IMPORTS}
@InjectPrompt(${position})
export class ${className} extends BaseTool {
  name = "tool"; description = "A tool.";
  ${hook}
  execute() { return "done"; }
}
`;
}

export const RIGHT_TOOL = toolSource();
export const WRONG_TOOL = toolSource({ position: '{ chat: null, desk: "purpose_prompt" }' });
export const IMPURE_TOOL = toolSource({ hook: "formatPrompt() { return `${Math.random()}`; }" });
