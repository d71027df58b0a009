import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "@jest/globals";
import type { ESLint } from "eslint";
import plugin from "inject-prompt/eslint-plugin";
import { RIGHT_TOOL, writeProject, WRONG_TOOL } from "../../packages/cli/test/project.js";

const SOURCES = {
  "src/a.js": `import { BaseTool } from "inject-prompt";
export class Base extends BaseTool {}`,
  "src/b.js": `import { Base } from "./a.js";
export class Child extends Base { formatPrompt() { return String(Math.random()); } }`,
};

/** Runs a linter in a project that has the built package installed, and parses what it prints. */
function run(bin: string, files: Record<string, string>) {
  const cwd = writeProject({ ...SOURCES, ...files });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/inject-prompt"), "junction");
  const args = [resolve("node_modules", bin), "--format", "json", "src"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  return JSON.parse(stdout);
}

describe.each(["eslint", "eslint9"])("under %s", (eslint) => {
  // Registering the plugin again beside the preset fails unless both hold the same object.
  const config = '[plugin.configs.recommended, { plugins: { "inject-prompt": plugin } }]';

  test.each([
    ["mjs", `import plugin from "inject-prompt/eslint-plugin"; export default ${config};`],
    ["cjs", `const plugin = require("inject-prompt/eslint-plugin"); module.exports = ${config};`],
  ])("the built plugin works from eslint.config.%s", (extension, text) => {
    const results: ESLint.LintResult[] = run(`${eslint}/bin/eslint.js`, {
      [`eslint.config.${extension}`]: text,
    });
    expect(results.flatMap(({ messages }) => messages)).toMatchObject([
      { messageId: "missing-declaration", severity: 2, line: 2, column: 14 },
      { messageId: "hook-impure", severity: 1, line: 2, column: 66 },
    ]);
  });
});

test("the built plugin works under oxlint, and keeps files apart", () => {
  const { diagnostics } = run("oxlint/bin/oxlint", {
    "src/c.ts": `\uFEFF${WRONG_TOOL}`,
    "src/d.ts": RIGHT_TOOL,
    ".oxlintrc.json": JSON.stringify({
      jsPlugins: ["inject-prompt/eslint-plugin"],
      categories: { correctness: "off" },
      rules: {
        "inject-prompt/valid-position": "error",
        "inject-prompt/consistent-declaration": "error",
        "inject-prompt/pure-format-prompt": ["error", { only: "errors" }],
      },
    }),
  }) as { diagnostics: { filename: string; code: string; labels: { span: object }[] }[] };
  expect(diagnostics.sort((a, b) => a.filename.localeCompare(b.filename))).toMatchObject([
    { filename: "src/b.js", code: "inject-prompt(consistent-declaration)" },
    {
      filename: "src/c.ts",
      code: "inject-prompt(valid-position)",
      labels: [{ span: { line: 2, column: 35, length: 16 } }],
    },
  ]);
});

test("the plugin states the package's version, which ESLint's cache depends on", () => {
  expect(plugin.meta.version).toBe(JSON.parse(readFileSync("package.json", "utf8")).version);
});
