import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { Validator } from "@cfworker/json-schema";
import { describe, expect, test } from "@jest/globals";
import {
  IMPORTS,
  IMPURE_TOOL,
  RIGHT_TOOL,
  toolSource,
  writeProject,
  WRONG_TOOL,
} from "./project.js";
import { checkJson, runCli } from "./run-cli.js";

const MESSAGE =
  'Tool declares desk: "purpose_prompt", but a tool can never change the user\'s intent. ' +
  'Use "system_prompt", "instruction_prompt", "intermediate_prompt", ' +
  '"current_desk_screenshot_prompt", or null to stay silent for desk models.';

const ODD_FILE = "::error::a,b %0A#?\n::warning::\u001b[2J é.ts";
const ODD_CLASS = "A\n::error::100%0A \u009b2J [b](0) {0}";
const ODD_TOOL = `${IMPORTS}
export const tools = { ${JSON.stringify(ODD_CLASS)}: class extends BaseTool { formatPrompt() { return ""; } } };`;

async function print(format: string, files: Record<string, string>, host = {}) {
  return (await runCli(["check", "-f", format], { cwd: writeProject(files), ...host })).stdout;
}

describe("text", () => {
  test("a finding has its place, code, message and code frame", async () => {
    expect(await print("text", { "src/tool.ts": WRONG_TOOL, "right.ts": RIGHT_TOOL })).toBe(
      `src/tool.ts:2:35 error invalid-desk-position: ${MESSAGE}
  1 | import { BaseTool, InjectPrompt } from "inject-prompt";
  2 | @InjectPrompt({ chat: null, desk: "purpose_prompt" })
    |                                   ^^^^^^^^^^^^^^^^
  3 | export class Tool extends BaseTool {

Checked 2 tools in 2 files: 1 error, 0 warnings.
`,
    );
  });

  test("a clean run is one line", async () => {
    expect(await print("text", { "a.ts": RIGHT_TOOL })).toBe(
      "Checked 1 tool in 1 file: no problems.\n",
    );
  });

  test("the underline allows for tabs, wide characters and combining marks", async () => {
    const source = toolSource({ position: '{\t/* 工具 e\u0301 */ chat: "系统", desk: null }' });
    expect(await print("text", { "a.ts": `\uFEFF${source.replaceAll("\n", "\r\n")}` })).toContain(
      `  2 | @InjectPrompt({  /* 工具 e\u0301 */ chat: "系统", desk: null })\n` +
        `    | ${" ".repeat(36)}^^^^^^\n`,
    );
  });

  test("a minified line is shown only around the finding", async () => {
    const padding = "var a = 1;".repeat(5000);
    const source = padding + WRONG_TOOL.replaceAll("\n", " ") + padding;
    const [, line = "", marks = ""] = (await print("text", { "a.ts": source })).split("\n");
    expect(line).toMatch(/^ {2}1 \| ….{120}…$/);
    expect(line.slice(marks.indexOf("^"), marks.length)).toBe('"purpose_prompt"');
  });

  test.each([
    [{ isTTY: true }, true],
    [{ isTTY: false }, false],
    [{ isTTY: true, env: { NO_COLOR: "1" } }, false],
    [{ isTTY: true, env: { TERM: "dumb" } }, false],
    [{ isTTY: true, env: { FORCE_COLOR: "0" } }, false],
    [{ isTTY: false, env: { FORCE_COLOR: "1" } }, true],
  ])("with %j, colour is %s", async (host, coloured) => {
    const output = await print("text", { "a.ts": WRONG_TOOL }, host);
    expect(output !== stripVTControlCharacters(output)).toBe(coloured);
  });

  test("names and source can drive neither a terminal nor a CI runner", async () => {
    const output = await print("text", { [ODD_FILE]: `${ODD_TOOL} // \u001b[2J\u202e` });
    expect(output).toContain("%0A#?\\n::warning::\\u001b[2J é.ts:2:");
    expect(output).not.toMatch(/[^\P{Cc}\n]|\u202e|^\s*::/mu);
  });
});

describe("json", () => {
  test("the report has the documented shape", async () => {
    const files = { "src/tool.ts": WRONG_TOOL, "other.ts": "" };
    expect(JSON.parse(await print("json", files, { isTTY: true }))).toEqual({
      files: 2,
      tools: 1,
      diagnostics: [
        {
          file: "src/tool.ts",
          line: 2,
          column: 35,
          code: "invalid-desk-position",
          severity: "error",
          className: "Tool",
          message: MESSAGE,
        },
      ],
    });
  });

  test("odd names survive exactly, with no raw control character", async () => {
    const output = await print("json", { [ODD_FILE]: ODD_TOOL });
    expect(JSON.parse(output).diagnostics).toMatchObject([
      { file: ODD_FILE, className: ODD_CLASS },
    ]);
    expect(output).not.toMatch(/[^\P{Cc}\n]/u);
  });
});

describe("github", () => {
  test("a finding is an annotation, placed from the checkout's root", async () => {
    const root = writeProject({ "app/a.ts": WRONG_TOOL, "app/b.ts": IMPURE_TOOL });
    const host = { cwd: join(root, "app"), env: { GITHUB_WORKSPACE: root } };
    expect((await runCli(["check", "-f", "github"], host)).stdout.split("\n")).toEqual([
      "::error file=app/a.ts,line=2,endLine=2,col=35,endColumn=51,title=invalid-desk-position" +
        `::app/a.ts:2:35 invalid-desk-position: ${MESSAGE}`,
      expect.stringMatching(/^::warning file=app\/b\.ts,line=5,.*,title=hook-impure::/),
      "Checked 2 tools in 2 files: 1 error, 1 warning.",
      "",
    ]);
  });

  test("names with newlines, % and :: stay text inside one command", async () => {
    const lines = (await print("github", { [ODD_FILE]: ODD_TOOL })).trimEnd().split(/[\r\n]/);
    expect(lines).toHaveLength(2);
    const [, file = "", data = ""] = /^::error file=([^,:]*),[^:]*::(.*)$/.exec(lines[0]!) ?? [];
    expect(decodeURIComponent(file)).toBe(ODD_FILE.replace("\u001b", "\\u001b"));
    expect(decodeURIComponent(data)).toContain("A\\n::error::100%0A \\u009b2J");
  });
});

describe("sarif", () => {
  const schema = createRequire(import.meta.url).resolve(
    "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
  );
  const validator = new Validator(JSON.parse(readFileSync(schema, "utf8")), "4");

  async function sarif(cwd: string) {
    const log = JSON.parse((await runCli(["check", "-f", "sarif"], { cwd })).stdout);
    expect(validator.validate(log).errors).toEqual([]);
    expect(validator.validate({ ...log, runs: [{}] }).valid).toBe(false);
    return log.runs[0];
  }

  test("a clean run is a valid log with no results", async () => {
    expect((await sarif(writeProject({ "a.ts": RIGHT_TOOL }))).results).toEqual([]);
  });

  test("a result has its rule, level and region", async () => {
    const run = await sarif(writeProject({ "src/a.ts": WRONG_TOOL, "src/b.ts": IMPURE_TOOL }));
    const physicalLocation = {
      artifactLocation: { uri: "src/a.ts" },
      region: { startLine: 2, startColumn: 35, endLine: 2, endColumn: 51 },
    };
    expect(run.results).toMatchObject([
      { level: "error", message: { text: MESSAGE }, locations: [{ physicalLocation }] },
      { level: "warning", ruleId: "hook-impure" },
    ]);
    expect(run.tool.driver.rules[run.results[0].ruleIndex].id).toBe("invalid-desk-position");
    for (const rule of run.tool.driver.rules) {
      expect(rule.fullDescription.text).toContain(rule.shortDescription.text);
      expect(rule.help.text).toMatch(/docs\/rules\/[a-z-]+\.md/);
    }
  });

  test("odd names become neither URI syntax, placeholders nor links", async () => {
    const cwd = writeProject({ [ODD_FILE]: ODD_TOOL });
    const { results, originalUriBaseIds } = await sarif(cwd);
    const [{ message, locations }] = results;
    const { uri, uriBaseId } = locations[0].physicalLocation.artifactLocation;
    expect(originalUriBaseIds[uriBaseId].uri).toBe(`${pathToFileURL(cwd)}/`);
    expect(fileURLToPath(`${originalUriBaseIds[uriBaseId].uri}${uri}`)).toBe(join(cwd, ODD_FILE));
    expect(locations[0].logicalLocations).toEqual([{ name: ODD_CLASS, kind: "type" }]);
    expect(message.text).toContain("\\[b\\](0) {{0}}");
    expect(message.text.replace(/\\([\\[\]])|([{}])\2/g, "$1$2")).toBe(
      (await checkJson(cwd)).diagnostics[0]?.message,
    );
  });
});
