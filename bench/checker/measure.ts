import { spawnSync } from "node:child_process";

export interface Run {
  readonly stdout: string;
  readonly stderr: string;
  /** User and system time, of every thread and child process. */
  readonly cpuSeconds: number;
}

/** Runs a Node program. The shell's `times` also counts the native process that tsc 7 starts. */
export function runNode(args: readonly string[], cwd: string): Run {
  const script = '"$@"; times >&3';
  const { output, error } = spawnSync("sh", ["-c", script, "sh", process.execPath, ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  if (error) throw error;
  const [, stdout, stderr, times] = output.map((text) => text ?? "") as [
    string,
    string,
    string,
    string,
  ];
  const cpuSeconds = [...times.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + Number(minutes) * 60 + Number(seconds),
    0,
  );
  return { stdout, stderr, cpuSeconds };
}

export function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}
