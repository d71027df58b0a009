import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { RIGHT_TOOL, writeProject, WRONG_TOOL } from "./project.js";

const BIN = resolve("dist/esm/packages/cli/src/bin.js");

const PROBE = `
  const fs = require("node:fs");
  const { readFileSync } = fs;
  fs.readFileSync = (path, ...rest) => (console.error(path), readFileSync(path, ...rest));
  process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));`;

/** Runs the built program. Its stderr names the CommonJS modules that it loaded or read. */
function runOn(files: Record<string, string>, ...args: string[]) {
  const cwd = writeProject({ ...files, ".probe": PROBE });
  const argv = ["--require", join(cwd, ".probe"), BIN, ...args];
  return spawnSync(process.execPath, argv, { cwd, encoding: "utf8" });
}

const run = (...args: string[]) => runOn({ "tool.ts": RIGHT_TOOL }, ...args);

describe("the built program", () => {
  test.each([[["--help"]], [["--version"]], [["check", "--help"]]])(
    "loads no compiler for %j",
    (args) => {
      const { status, stderr } = run(...args);
      expect(status).toBe(0);
      expect(stderr).not.toMatch(/ts-morph|winston/);
    },
  );

  test("loads the compiler to check, but not the logger", () => {
    const { status, stdout, stderr } = run("check");
    expect([status, stdout]).toEqual([0, expect.stringContaining("Checked 1 tool in 1 file")]);
    expect(stderr).toMatch(/ts-morph/);
    expect(stderr).not.toMatch(/winston/);
  });

  test.each([
    '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } } // a comment',
    '{ "extends": "@tsconfig/not-installed" }',
  ])("loads no compiler for a project with no trace of a tool, under %s", (tsconfig) => {
    const files = {
      "tsconfig.json": tsconfig,
      "base.ts":
        "import './dist/a.js'; export class Base {} class BaseTool {} export const defineTool = (tool) => tool;",
      "a.ts":
        'import { Base } from "@/base"; import { Module } from "nest"; @Module() class A extends Base {}',
      "b.ts": 'import { Base, defineTool } from "./base.js"; register(Base); defineTool({});',
    };
    const { stdout, stderr } = runOn(files, "check");
    expect(stdout).toBe("Checked 0 tools in 3 files: no problems.\n");
    expect(stderr).not.toMatch(/ts-morph/);
  });

  test("keeps its verdict, quietly, when the reader closes the pipe", async () => {
    const cwd = writeProject({ "tool.ts": WRONG_TOOL });
    const child = spawn(process.execPath, [BIN, "check"], { cwd });
    child.stdout.destroy();
    let stderr = "";
    child.stderr.on("data", (chunk) => (stderr += chunk));
    const [status] = await once(child, "close");
    expect([status, stderr]).toEqual([1, ""]);
  });
});
