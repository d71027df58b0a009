import { execFileSync } from "node:child_process";
import { checkRatio } from "../overhead/measure.js";

const ROUNDS = 21;

const LOADERS = {
  import: { type: "module", load: `await import("inject-prompt")` },
  require: { type: "commonjs", load: `require("inject-prompt")` },
};
type Loader = (typeof LOADERS)[keyof typeof LOADERS];

/** Milliseconds. CPU time counts every thread, and changes less on a busy machine. */
interface Times {
  readonly elapsed: number;
  readonly cpu: number;
}

/** Prints how long the root takes to load, and tells whether that is at most half the baseline's. */
export function reportImportTime(checkout: string, baseline: string | undefined): boolean {
  const folders = baseline ? [checkout, baseline] : [checkout];
  const met = Object.entries(LOADERS).flatMap(([name, loader]) => {
    console.log(`\nLoading the root with ${name}, in a new process: the median of ${ROUNDS}`);
    const [ours, theirs] = medians(folders, loader) as [Times, Times?];
    print("This checkout", ours);
    if (!theirs) return [];
    print("The baseline", theirs);
    return [
      checkRatio("Elapsed time", ours.elapsed / theirs.elapsed, "at most", 0.5),
      checkRatio("CPU time", ours.cpu / theirs.cpu, "at most", 0.5),
    ];
  });
  return !met.includes(false);
}

/** The checkouts take turns, so that they share any noise. */
function medians(folders: string[], loader: Loader): Times[] {
  const rounds = Array.from({ length: ROUNDS }, () => folders.map((it) => timeLoad(it, loader)));
  const median = (index: number, clock: keyof Times): number =>
    rounds.map((round) => round[index]![clock]).sort((a, b) => a - b)[ROUNDS >> 1]!;
  return folders.map((_, index) => ({
    elapsed: median(index, "elapsed"),
    cpu: median(index, "cpu"),
  }));
}

function timeLoad(cwd: string, { type, load }: Loader): Times {
  const input = `const start = performance.now(), used = process.cpuUsage();
    ${load};
    const elapsed = performance.now() - start, { user, system } = process.cpuUsage(used);
    console.log(JSON.stringify({ elapsed, cpu: (user + system) / 1000 }));`;
  const options = { cwd, input, env: {}, encoding: "utf8" } as const;
  return JSON.parse(execFileSync(process.execPath, [`--input-type=${type}`], options));
}

function print(name: string, { elapsed, cpu }: Times): void {
  console.log(`  ${name.padEnd(36)} ${elapsed.toFixed(1)} ms, and ${cpu.toFixed(1)} ms of CPU`);
}
