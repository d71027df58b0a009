import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { main } from "../src/main.js";
import { RIGHT_TOOL, writeProject } from "./project.js";
import { runCli } from "./run-cli.js";

describe("the command line", () => {
  test.each([["--help"], ["-h"], ["help"]])("%s names every command", async (flag) => {
    const { code, stdout } = await runCli([flag]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/check \[paths][^]*list \[paths][^]*inspect /);
  });

  test.each([
    [["check", "--help"], "check"],
    [["list", "src", "-h"], "list"],
    [["help", "check"], "check"],
  ])("%j prints the help of %s", async (args, name) => {
    expect(await runCli(args)).toEqual({
      code: 0,
      stdout: expect.stringMatching(new RegExp(`^Usage: inject-prompt ${name} `)),
      stderr: "",
    });
  });

  test("--version prints the package's version", async () => {
    const { version } = JSON.parse(readFileSync("package.json", "utf8"));
    expect(await runCli(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
  });

  test.each([
    [[], "Usage: inject-prompt <command>"],
    [["chekc"], 'Did you mean "check"?'],
    [["src"], "Start with one of: check, list, inspect."],
    [["check", "--formt", "json"], 'Unknown option --formt. Did you mean "--format"?'],
    [["check", "--fix"], "The options are --project,"],
    [["check", "--format"], "argument missing"],
    [["check", "--format", "xml"], "The formats are text, json, github, sarif."],
    [["check", "--format", "constructor"], 'Unknown format "constructor"'],
    [["list", "--format", "sarif"], "The formats are text, json."],
    [["check", "--max-warnings", "few"], 'a whole number, such as 0, not "few"'],
    [["check", "--max-warnings="], "a whole number"],
    [["check", "--project", "nowhere.json"], "nowhere.json"],
    [["check", "tool.ts", "--project", "nowhere.json"], "nowhere.json"],
    [["check", "--", "--help"], "No such file or folder: --help"],
    [["check", "gone\u001b[2J\n.ts"], "gone\\u001b[2J\\n.ts"],
  ])("%j exits with 2, and says why without a stack", async (args, reason) => {
    const result = await runCli(args, { cwd: writeProject({ "tool.ts": RIGHT_TOOL }) });
    expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(reason) });
    expect(result.stderr).not.toMatch(/^\s+at /m);
  });

  test("an unexpected failure exits with 2, so that CI does not take it for a finding", async () => {
    let printed = "";
    const code = await main(["--version"], {
      stdout: {
        write() {
          throw new Error("The disk is full.");
        },
      },
      stderr: { write: (text) => (printed += text) },
      cwd: ".",
      env: {},
    });
    expect([code, printed]).toEqual([2, expect.stringContaining("The disk is full.")]);
  });
});
