import { main } from "../src/main.js";

/** Runs a command line in this process, and gives what it printed. */
export async function runCli(
  args: string[],
  { cwd = process.cwd(), isTTY = false, env = {} } = {},
) {
  const printed = { stdout: "", stderr: "" };
  const stream = (name: keyof typeof printed) => ({
    isTTY,
    write: (text: string) => (printed[name] += text),
  });
  const code = await main(args, { stdout: stream("stdout"), stderr: stream("stderr"), cwd, env });
  return { code, ...printed };
}

interface Finding {
  file: string;
  line: number;
  column: number;
  code: string;
  severity: string;
  className: string | null;
  message: string;
}

/** Runs `check --format json` in a folder, and gives its exit code and report. */
export async function checkJson(cwd: string, ...args: string[]) {
  const { code, stdout, stderr } = await runCli(["check", "--format", "json", ...args], { cwd });
  if (stdout === "") throw new Error(stderr);
  return {
    code,
    ...(JSON.parse(stdout) as { files: number; tools: number; diagnostics: Finding[] }),
  };
}
