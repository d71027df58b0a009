import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { build } from "esbuild";

const outfile = join(import.meta.dirname, ".cache/suite.js");
const entryPoints = [join(import.meta.dirname, "suite.ts")];
await build({
  entryPoints,
  outfile,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "es2022",
  packages: "external",
});
const args = ["--test-reporter=spec", outfile];
process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1;
