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

describe("the exit code", () => {
  test.each([
    ["a right tool", RIGHT_TOOL, [], 0],
    ["an error", WRONG_TOOL, [], 1],
    ["an error", WRONG_TOOL, ["--max-warnings", "9"], 1],
    ["a warning", IMPURE_TOOL, [], 0],
    ["a warning", IMPURE_TOOL, ["--max-warnings", "1"], 0],
    ["a warning", IMPURE_TOOL, ["--max-warnings=-1"], 0],
    ["a warning", IMPURE_TOOL, ["--max-warnings", "0"], 1],
  ])("follows from %s, case %#", async (_, source, args, expected) => {
    const cwd = writeProject({ "tool.ts": source });
    for (const format of ["text", "json", "github", "sarif"]) {
      expect((await runCli(["check", "-f", format, ...args], { cwd })).code).toBe(expected);
    }
  });

  test("too many warnings are explained on stderr, so that stdout stays JSON", async () => {
    const cwd = writeProject({ "tool.ts": IMPURE_TOOL });
    const { stdout, stderr } = await runCli(["check", "-f", "json", "--max-warnings=0"], { cwd });
    expect(stderr).toBe("inject-prompt: 1 warning, but --max-warnings is 0.\n");
    expect(JSON.parse(stdout).diagnostics).toHaveLength(1);
  });

  test("a comment suppresses the one finding that it names", async () => {
    const suppress = (code: string) =>
      WRONG_TOOL.replace("@Inject", `// inject-prompt-ignore ${code} -- a test\n@Inject`);
    const cwd = writeProject({
      "named.ts": suppress("invalid-desk-position"),
      "other.ts": suppress("hook-io"),
    });
    expect(await checkJson(cwd, "named.ts")).toMatchObject({ code: 0, diagnostics: [] });
    expect((await checkJson(cwd, "other.ts")).code).toBe(1);
  });
});

describe("awkward input", () => {
  test.each([
    ["a syntax error", `${IMPORTS}\nexport class Broken extends BaseTool { formatPrompt( {`],
    ["a binary file", Uint8Array.from({ length: 4096 }, (_, index) => (index * 71) % 256)],
    ["a file past the size limit", `${RIGHT_TOOL}// ${"x".repeat(40 * 2 ** 20)}`],
  ])("%s is reported, and the rest is checked", async (_, content) => {
    const cwd = writeProject({ "awkward.ts": content, "tool.ts": WRONG_TOOL });
    expect((await checkJson(cwd)).diagnostics).toMatchObject([
      { file: "awkward.ts", code: "unresolved", severity: "warning" },
      { file: "tool.ts", code: "invalid-desk-position" },
    ]);
    const { stdout } = await runCli(["check"], { cwd });
    expect(stdout.length).toBeLessThan(2000);
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|\uFFFD/u);
  });

  test("classes that extend each other through an import cycle end in a report", async () => {
    const extending = (name: string, base: string) =>
      `import { ${base} } from "./${base}.js";
       export class ${name} extends ${base} { formatPrompt() { return ""; } }`;
    const cwd = writeProject({
      "A.ts": extending("A", "B"),
      "B.ts": extending("B", "A"),
      "tool.ts": WRONG_TOOL,
    });
    expect((await checkJson(cwd)).diagnostics).toMatchObject([
      { file: "A.ts", code: "unresolved" },
      { file: "B.ts", code: "unresolved" },
      { file: "tool.ts", code: "invalid-desk-position" },
    ]);
  });

  const tool = `import { Base } from "@app/base";
/* 工具 😀 */ export class 検索 extends Base { formatPrompt() { return "é"; } }\n`;
  const aliased = (tsconfig: string, source = tool) =>
    writeProject({
      "tsconfig.json": tsconfig,
      "lib/base.ts": `${IMPORTS}\nexport abstract class Base extends BaseTool {}`,
      "tool.ts": source,
    });
  const tsconfig = '{ "compilerOptions": { "paths": { "@app/*": ["./lib/*"] } } }';

  test.each([
    ["nothing unusual", tsconfig, tool],
    ["comments in tsconfig", `// Ours.\n${tsconfig.replace("{", "{ /* all */")}`, tool],
    ["trailing commas in tsconfig", tsconfig.replaceAll(" }", ", }"), tool],
    ["a BOM in tsconfig", `\uFEFF${tsconfig}`, tool],
    ["a BOM in the source", tsconfig, `\uFEFF${tool}`],
    ["CRLF in the source", tsconfig, tool.replaceAll("\n", "\r\n")],
  ])("%s gives the finding at its line and column", async (_, config, source) => {
    const cwd = aliased(config, source);
    for (const args of [[], ["--project", "tsconfig.json"]]) {
      expect((await checkJson(cwd, ...args)).diagnostics).toMatchObject([
        { file: "tool.ts", line: 2, column: 26, code: "missing-declaration", className: "検索" },
      ]);
    }
  });

  test("a base behind a broken paths entry is unresolved, and the import is named", async () => {
    expect((await checkJson(aliased(tsconfig.replace("./lib", "./gone")))).diagnostics).toEqual([
      expect.objectContaining({ code: "unresolved", message: expect.stringMatching("@app/base") }),
    ]);
  });
});

test("--types follows a service that only the type checker can name", async () => {
  const hook = "all: Notes[] = []; formatPrompt() { return this.all[0].load(); }";
  const cwd = writeProject({
    "tool.ts": `import type { Notes } from "./notes.js";\n${toolSource({ hook })}`,
    "notes.ts": 'export class Notes { load() { fetch("/notes"); return ""; } }',
  });
  expect(await checkJson(cwd)).toMatchObject({ code: 0, diagnostics: [] });
  expect(await checkJson(cwd, "--types")).toMatchObject({
    code: 1,
    diagnostics: [{ code: "hook-io" }],
  });
});
