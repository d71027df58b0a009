// Holds the checker's cost against tsc's and ESLint's on a generated project. Exits 1 on a miss.
import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import type { ESLint } from "eslint";
import { generateProject, install, type Project } from "./generate.js";
import { median, runNode } from "./measure.js";
import { checkStrangers } from "./strangers.js";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const dependency = (path: string): string => here(`../../node_modules/${path}`);

function runCli(
  bin: string,
  { root, files, planted }: Project,
): { seconds: number; megabytes: number } {
  const run = runNode(
    ["--require", here("peak-memory.cjs"), bin, "check", "src", "--format", "json"],
    root,
  );
  const report = JSON.parse(run.stdout) as {
    files: number;
    diagnostics: { file: string; code: string }[];
  };
  const found = report.diagnostics.map(
    ({ file, code }) => `${relative(root, resolve(root, file))} ${code}`,
  );
  assert.deepEqual([report.files, found.sort()], [files, planted]);
  return { seconds: run.cpuSeconds, megabytes: (Number(run.stderr) * 1024) / 1e6 };
}

function runTsc(compiler: string, { root, planted }: Project): number {
  const { stdout, cpuSeconds } = runNode([dependency(`${compiler}/bin/tsc`), "--noEmit"], root);
  // Types reject many of the planted errors. Any other error would mean a spoilt comparison.
  const errors = stdout.split("\n").filter((line) => line.includes("error TS"));
  const isPlanted = (error: string): boolean =>
    planted.some((entry) => entry.startsWith(`${error.split("(")[0]} `));
  assert.ok(errors.length > 0 && errors.every(isPlanted), stdout);
  return cpuSeconds;
}

function runEslint({ root, planted }: Project): { rules: number; rest: number } {
  const run = runNode([dependency("eslint/bin/eslint.js"), "--format", "json", "src"], root);
  const found = (JSON.parse(run.stdout) as ESLint.LintResult[]).flatMap(({ filePath, messages }) =>
    messages
      .filter(({ ruleId }) => ruleId?.startsWith("inject-prompt"))
      .map(({ messageId }) => `${relative(root, filePath)} ${messageId}`),
  );
  assert.deepEqual(found.sort(), planted);
  const rules = Number(run.stderr);
  return { rules, rest: run.cpuSeconds - rules };
}

function benchmark(folder: string, roundCount: number): boolean {
  const bin = join(install(folder, here("../..")), "dist/esm/packages/cli/src/bin.js");
  const project = generateProject(join(folder, "usual"), 2000);
  const large = generateProject(join(folder, "large"), 20_000);
  copyFileSync(here("timed-eslint.config.js"), join(project.root, "eslint.config.js"));
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
  console.log(
    `${project.files} files, ${project.lines} lines, ${project.tools} tools, ${project.planted.length} planted errors`,
  );

  // Interleaved, so that a busy spell on the machine slows both sides of each ratio.
  const rounds = Array.from({ length: roundCount }, (_, round) => {
    console.error(`Round ${round + 1} of ${roundCount}…`);
    return {
      tsc6: runTsc("typescript", project),
      cli: runCli(bin, project),
      tsc7: runTsc("typescript7", project),
      large: runCli(bin, large),
      eslint: runEslint(project),
    };
  });
  const over = (pick: (round: (typeof rounds)[number]) => number): number =>
    median(rounds.map(pick));

  console.log(
    `The CLI and ESLint found exactly the planted errors. Medians of ${roundCount} rounds:\n`,
  );
  const costs = {
    "inject-prompt check": over(({ cli }) => cli.seconds),
    "inject-prompt check, 20,000 files": over(({ large }) => large.seconds),
    "tsc 6": over(({ tsc6 }) => tsc6),
    "tsc 7": over(({ tsc7 }) => tsc7),
    "ESLint without our rules": over(({ eslint }) => eslint.rest),
    "our rules": over(({ eslint }) => eslint.rules),
  };
  for (const [name, seconds] of Object.entries(costs))
    console.log(`${name.padEnd(36)}${seconds.toFixed(2).padStart(8)} s of CPU`);

  const targets = [
    ["check ÷ tsc 6", over(({ cli, tsc6 }) => cli.seconds / tsc6), 0.1],
    ["check ÷ tsc 7", over(({ cli, tsc7 }) => cli.seconds / tsc7), 0.5],
    ["check's peak memory, MB", over(({ cli }) => cli.megabytes), 200],
    ["our rules ÷ ESLint without them", over(({ eslint }) => eslint.rules / eslint.rest), 0.08],
    ["20,000 files ÷ 2,000", over(({ cli, large }) => large.seconds / cli.seconds), 12],
  ] as const;
  console.log();
  for (const [name, value, limit] of targets) {
    console.log(
      `${name.padEnd(36)}${value.toPrecision(3).padStart(8)}   at most ${limit}: ${value <= limit ? "met" : "MISSED"}`,
    );
  }
  console.log();
  checkStrangers(bin, dependency(""));
  return targets.every(([, value, limit]) => value <= limit);
}

const { values } = parseArgs({ options: { rounds: { type: "string", default: "3" } } });
assert.match(values.rounds, /^[1-9]\d*$/, "--rounds takes a whole number above 0.");
const folder = realpathSync(mkdtempSync(join(tmpdir(), "bench-checker-")));
try {
  if (!benchmark(folder, Number(values.rounds))) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
