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
