// Preloaded into the CLI: reports its peak resident memory, in kilobytes.
process.on("exit", () => process.stderr.write(String(process.resourceUsage().maxRSS)));
