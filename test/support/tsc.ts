import { join } from "node:path";
import { run } from "./run.js";
import { CHECKOUT } from "./scratch.js";

/** By path, because both packages claim the name `tsc`. */
export const TSC = {
  6: join(CHECKOUT, "node_modules/typescript/bin/tsc"),
  7: join(CHECKOUT, "node_modules/typescript7/bin/tsc"),
};

export interface TypeScriptError {
  /** Relative to the project's folder. */
  readonly file: string;
  readonly line: number;
  /** The code, the message and its indented explanations. */
  readonly text: string;
}

/** The errors in a project's files. It throws if the compiler could not get as far as those. */
export async function typeErrors(
  version: keyof typeof TSC,
  cwd: string,
  args: string[] = [],
): Promise<TypeScriptError[]> {
  const command = [TSC[version], "--pretty", "false", ...args];
  const { status, stdout, stderr } = await run(process.execPath, command, { cwd });
  if (status === 0) return [];
  return stdout.split(/\n(?=\S)/).map((report) => {
    const [, file, line, text] = /^(.+?)\((\d+),\d+\): error (.*)/s.exec(report) ?? [];
    if (!file || !text || file.endsWith(".json")) {
      throw new Error(`tsc ${version} ended with ${status}:\n${stdout}${stderr}`);
    }
    return { file, line: Number(line), text: text.trimEnd() };
  });
}
