import { basename } from "node:path";
import { DEFAULT_CACHE_PRICES } from "../../../core/src/internal.js";
import { type Command, type ExitCode, parseOptions, UsageError } from "../command.js";
import { painterFor } from "../terminal/paint.js";
import { safeLine } from "../terminal/safe-text.js";
import { CacheModel } from "./cache/cache-model.js";
import { formatSummary } from "./format-summary.js";
import { PageData } from "./html/page-data.js";
import { readTrace } from "./read/read-trace.js";
import { formatMatches } from "./search/format-matches.js";
import { patternFor } from "./search/pattern.js";
import { Search } from "./search/search.js";
import { Summary } from "./summary.js";
import type { Sink } from "./trace.js";

const OPTIONS = {
  html: { type: "string" },
  search: { type: "string" },
  session: { type: "string", short: "s" },
  "cache-read": { type: "string" },
  "cache-write": { type: "string" },
} as const;

export const inspect: Command = {
  help: `Usage: inject-prompt inspect <trace> [options]

Summarizes a trace that recordTrace wrote: what each tool injected and cost, what was left out,
and what made a prompt cache miss.

Options:
      --html <file>          Also write one self-contained page that shows every request
      --search <text>        List the calls that hold this text, in place of the summary
  -s, --session <id>         Keep only the session whose id starts with this
      --cache-read <price>   A cached token's price, if ordinary input costs 1 (default ${DEFAULT_CACHE_PRICES.read})
      --cache-write <price>  The price of a token that is written to the cache (default ${DEFAULT_CACHE_PRICES.write})
`,

  async run(args, host): Promise<ExitCode> {
    const { values, positionals } = parseOptions(args, OPTIONS);
    const [file] = positionals;
    if (!file || positionals.length > 1) {
      throw new UsageError(
        "Name one trace, as in: inject-prompt inspect trace.jsonl --html trace.html",
      );
    }
    const prices = {
      read: parsePrice("--cache-read", values["cache-read"]) ?? DEFAULT_CACHE_PRICES.read,
      write: parsePrice("--cache-write", values["cache-write"]) ?? DEFAULT_CACHE_PRICES.write,
    };
    if (prices.read > prices.write) {
      throw new UsageError(
        `--cache-read is ${prices.read}, which is more than --cache-write, ${prices.write}. ` +
          `Give both as multiples of the price of ordinary input.`,
      );
    }
    const report = values.search === undefined ? new Summary(prices) : newSearch(values.search);
    const page = new PageData();
    const sinks: Sink[] = values.html === undefined ? [report] : [report, page];

    const cache = new CacheModel(prices);
    const faults = await readTrace(
      { file, cwd: host.cwd, session: values.session },
      {
        addCall(stored) {
          const call = cache.analyze(stored);
          for (const sink of sinks) sink.addCall(call);
        },
        addUsage: (index, usage) => sinks.forEach((sink) => sink.addUsage?.(index, usage)),
      },
    );
    const about = { name: basename(file), warnings: [...faults, ...cache.warnings], prices };
    for (const warning of about.warnings) {
      host.stderr.write(`inject-prompt: ${safeLine(`${file}: ${warning}`)}\n`);
    }
    const paint = painterFor(host);
    host.stdout.write(
      report instanceof Search
        ? formatMatches(about.name, report, paint)
        : formatSummary(about, report, paint),
    );

    if (values.html !== undefined) {
      const { writePage } = await import("./html/write-page.js");
      await writePage(about, page, values.html, host.cwd);
      host.stdout.write(
        `\nWrote ${safeLine(values.html)}. Like the trace, it holds prompt text.\n`,
      );
    }
    return 0;
  },
};

function newSearch(text: string): Search {
  const pattern = patternFor(text);
  if (pattern) return new Search(pattern);
  throw new UsageError('--search needs some text, as in: --search "order 4821"');
}

function parsePrice(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new UsageError(
    `${flag} takes a multiple of the price of ordinary input, such as 0.5, not "${text}".`,
  );
}
