import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { type CallReceipt, recordTrace, type ToolSessionOptions } from "inject-prompt";
import { printRequest } from "./print-request.js";
import { warn } from "./terminal.js";

const COMMON_FLAGS = {
  interactive: { type: "boolean", short: "i" },
  "no-inject": { type: "boolean" },
  quiet: { type: "boolean", short: "q" },
  trace: { type: "string" },
  model: { type: "string" },
  "base-url": { type: "string" },
  provider: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

const COMMON_HELP = `
  -i, --interactive   read more turns from the terminal, until Ctrl+D
  -q, --quiet         do not print the requests
  --no-inject         drop every segment, to see what the model is left with
  --trace FILE        add each call to FILE, for "inject-prompt inspect"; it holds prompt text
  --model ID          a real model, in place of the offline stand-in
  --base-url URL      its OpenAI-compatible server; any key is read from MODEL_API_KEY
  --provider NAME     or its maker: anthropic (ANTHROPIC_API_KEY) or openai (OPENAI_API_KEY)
  -h, --help          show this text`;

type Flags<Own extends string = never> = Partial<Record<Own, string>> &
  ReturnType<typeof parseArgs<{ options: typeof COMMON_FLAGS }>>["values"];

/** Runs an example with its flags and the rest of its command line. A failure is one message. */
export async function runExample<Own extends string>(
  { usage, ownFlags }: { usage: string; ownFlags: readonly Own[] },
  main: (flags: Flags<Own>, input: string | undefined) => Promise<void>,
): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
    process.exit();
  });
  try {
    const own = Object.fromEntries(ownFlags.map((name) => [name, { type: "string" } as const]));
    const options = { ...own, ...COMMON_FLAGS };
    refuseFlagsThatNpmTook([...ownFlags, "trace", "model", "base-url", "provider", "interactive"]);
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (values.help) return console.log(usage + COMMON_HELP);
    await main(values as Flags<Own>, positionals.join(" ").trim() || undefined);
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    warn(code?.startsWith?.("ERR_PARSE_ARGS") ? `${message}\nSee --help.` : message);
    process.exitCode = 1;
  }
}

/** Without `--`, npm keeps a flag for itself and passes on its value, as if that were the input. */
function refuseFlagsThatNpmTook(names: readonly string[]): void {
  const taken = names.find((name) => process.env[`npm_config_${name.replaceAll("-", "_")}`]);
  if (taken) throw new Error(`npm took --${taken} for itself. Put " -- " before the flags.`);
}

/** npm runs scripts in the project's root. A path means what it did where the user typed it. */
export function userPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

/** What `--quiet`, `--trace` and `--no-inject` mean to an agent or a tool session. */
export function sessionOptions(flags: Flags): Pick<ToolSessionOptions, "onReceipt" | "budget"> {
  const record = flags.trace === undefined ? undefined : recordTrace(userPath(flags.trace));
  return {
    budget: flags["no-inject"] ? { maxTokens: 0 } : undefined,
    onReceipt(receipt: CallReceipt) {
      if (!flags.quiet) printRequest(receipt);
      record?.(receipt);
    },
  };
}
