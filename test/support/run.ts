import { execFile } from "node:child_process";

export interface Result {
  /** The exit code, or the signal or system error that ended the process. */
  readonly status: number | string;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunOptions {
  readonly cwd: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly timeout?: number;
}

/** Runs a program to its end, with nothing on its standard input. */
export function run(file: string, args: string[], options: RunOptions): Promise<Result> {
  return new Promise((resolve) => {
    const settings = { timeout: 100_000, maxBuffer: 2 ** 26, ...options };
    execFile(file, args, settings, (error, stdout, stderr) => {
      resolve({ status: error ? (error.code ?? error.signal ?? 1) : 0, stdout, stderr });
    }).stdin?.end();
  });
}

/** The standard output of a program that must succeed. */
export async function output(file: string, args: string[], options: RunOptions): Promise<string> {
  const { status, stdout, stderr } = await run(file, args, options);
  if (status === 0) return stdout;
  throw new Error(`${[file, ...args].join(" ")} ended with ${status}:\n${stdout}${stderr}`);
}
