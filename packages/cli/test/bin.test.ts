import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { RIGHT_TOOL, writeProject, WRONG_TOOL } from "./project.js";

const BIN = resolve("dist/esm/packages/cli/src/bin.js");

/** Runs the built program. Its stderr ends with the CommonJS modules that it loaded. */
function run(...args: string[]) {
  const cwd = writeProject({
    "tool.ts": RIGHT_TOOL,
    ".probe": 'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));',
  });
  const argv = ["--require", join(cwd, ".probe"), BIN, ...args];
  return spawnSync(process.execPath, argv, { cwd, encoding: "utf8" });
}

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
