import { describe, expect, test } from "@jest/globals";
import { IMPORTS, RIGHT_TOOL, toolSource, writeProject } from "./project.js";
import { runCli } from "./run-cli.js";

const cwd = writeProject({
  "a.ts": toolSource({ position: '{ chat: "after_input_msg_prompt", desk: null }' }),
  "b.ts": 'import { Tool } from "./a.js";\nexport class 検索 extends Tool { name = "search"; }',
  "c.ts": `${IMPORTS}\nexport class Plain extends BaseTool { name = "plain"; }`,
});

describe("list", () => {
  test("it shows each tool's effective positions, and counts those with none", async () => {
    expect(await runCli(["list"], { cwd })).toEqual({
      code: 0,
      stderr: "",
      stdout: `Class  Name    Chat                    Desk  Source
Tool   tool    after_input_msg_prompt  -     a.ts:3
検索   search  after_input_msg_prompt  -     b.ts:2

Found 3 tools in 3 files; 1 without a declaration.
`,
    });
  });

  test("it shows a tool from defineTool beside the classes", async () => {
    const cwd = writeProject({
      "a.ts": RIGHT_TOOL,
      "b.ts": `import { defineTool as define } from "inject-prompt";
export const make = () =>
  define({ name: "notes", position: { chat: null, desk: "system_prompt" }, formatPrompt: () => "" });`,
    });
    const { stdout } = await runCli(["list"], { cwd });
    expect(stdout).toMatch(/^defineTool\("notes"\) +notes +- +system_prompt +b\.ts:3$/m);
    expect(stdout).toContain("Found 2 tools in 2 files");
  });

  test("it prints no table when nothing injects", async () => {
    expect((await runCli(["list", "c.ts"], { cwd })).stdout).toBe(
      "Found 1 tool in 1 file; 1 without a declaration.\n",
    );
  });

  test("JSON has every tool", async () => {
    const position = { chat: "after_input_msg_prompt", desk: null };
    const common = { column: 14, abstract: false };
    expect(JSON.parse((await runCli(["list", "-f", "json"], { cwd })).stdout)).toEqual({
      files: 3,
      tools: [
        { ...common, file: "a.ts", line: 3, className: "Tool", name: "tool", position },
        { ...common, file: "b.ts", line: 2, className: "検索", name: "search", position },
        { ...common, file: "c.ts", line: 2, className: "Plain", name: "plain", position: null },
      ],
    });
  });

  test("what it cannot tell is marked, and it points to check", async () => {
    const cwd = writeProject({ "a.ts": toolSource({ position: "JSON.parse(process.argv[2])" }) });
    expect(await runCli(["list"], { cwd })).toEqual({
      code: 0,
      stdout: expect.stringMatching(/^Tool +tool +\? +\? +a\.ts:3$/m),
      stderr: expect.stringContaining('incomplete. Run "inject-prompt check".'),
    });
  });

  test("a name cannot add a row or drive the terminal", async () => {
    const cwd = writeProject({ "a.ts": RIGHT_TOOL.replace('"tool"', '"a\\n\\u001b[2Jb"') });
    expect((await runCli(["list"], { cwd })).stdout).toContain("Tool   a\\n\\u001b[2Jb  system");
  });
});
