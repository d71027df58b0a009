import { type Command, type ExitCode, parseOptions, UsageError } from "../command.js";
import { painterFor } from "../terminal/paint.js";
import { safeLine } from "../terminal/safe-text.js";
import { formatSummary } from "./format-summary.js";
import { readTrace } from "./read/read-trace.js";

export const inspect: Command = {
  help: `Usage: inject-prompt inspect <trace> [options]

Summarizes a trace that recordTrace wrote: what each tool injected, and what was left out.

Options:
      --html <file>   Also write one self-contained page that shows every request
  -s, --session <id>  Keep only the session whose id starts with this
`,

  async run(args, host): Promise<ExitCode> {
    const { values, positionals } = parseOptions(args, {
      html: { type: "string" },
      session: { type: "string", short: "s" },
    });
    const [file] = positionals;
    if (!file || positionals.length > 1) {
      throw new UsageError(
        "Name one trace, as in: inject-prompt inspect trace.jsonl --html trace.html",
      );
    }

    const trace = await readTrace(file, host.cwd, values.session);
    for (const warning of trace.warnings) {
      host.stderr.write(`inject-prompt: ${safeLine(`${file}: ${warning}`)}\n`);
    }
    host.stdout.write(formatSummary(trace, painterFor(host)));

    if (values.html !== undefined) {
      const { writePage } = await import("./html/write-page.js");
      await writePage(trace, values.html, host.cwd);
      host.stdout.write(
        `\nWrote ${safeLine(values.html)}. Like the trace, it holds prompt text.\n`,
      );
    }
    return 0;
  },
};
