import { tally } from "../check/summary.js";
import { type Command, type ExitCode, parseOptions } from "../command.js";
import { chooseFormat, SCAN_HELP, SCAN_OPTIONS } from "../scan/options.js";
import { count } from "../terminal/count.js";
import { formatJson } from "./format-json.js";
import { formatTable } from "./format-table.js";

export const list: Command = {
  help: `Usage: inject-prompt list [paths] [options]

Shows which tool injects where, without running it.

${SCAN_HELP}
  -f, --format <format>       text (the default) or json
`,

  async run(args, host): Promise<ExitCode> {
    const { values, positionals } = parseOptions(args, {
      ...SCAN_OPTIONS,
      format: { type: "string", short: "f" },
    });
    const format = chooseFormat({ text: formatTable, json: formatJson }, values.format);

    const { scan } = await import("../scan/scan.js");
    const result = await scan(positionals, values, host.cwd);
    host.stdout.write(format(result, host));

    const unresolved = result.diagnostics.filter(({ code }) => code === "unresolved").length;
    const doubts = tally(result).errors + unresolved;
    if (doubts > 0) {
      host.stderr.write(
        `inject-prompt: ${count(doubts, "problem")} may make this list wrong or incomplete. ` +
          'Run "inject-prompt check".\n',
      );
    }
    return 0;
  },
};
