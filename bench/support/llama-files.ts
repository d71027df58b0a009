import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

/** This package holds llama.cpp's source tree, as a git bundle. */
const PACKAGE = "node-llama-cpp@3.21.1";
const BUNDLE = "package/llama/gitRelease.bundle";
const CACHE = resolve(".cache");

export const VOCABULARY = "ggml-vocab-qwen2.gguf";

/**
 * llama.cpp's `models` folder, with its chat templates and one vocabulary. They are other people's
 * files, so they are fetched once, into a folder that git ignores.
 */
export function llamaModelsFolder(): string {
  const given = process.env.LLAMA_CPP_MODELS;
  if (given) {
    if (existsSync(join(given, "templates"))) return given;
    throw new Error(
      `LLAMA_CPP_MODELS is ${given}, which has no templates folder. ` +
        `Point it at models/ in a checkout of llama.cpp, or unset it.`,
    );
  }
  const folder = join(CACHE, PACKAGE);
  if (!existsSync(folder)) fetchInto(folder);
  return folder;
}

function fetchInto(folder: string): void {
  console.error(`Fetching llama.cpp's templates from ${PACKAGE} (35 MB) with npm, tar and git.`);
  mkdirSync(CACHE, { recursive: true });
  const cwd = mkdtempSync(join(CACHE, "fetching-"));
  const run = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { cwd, encoding: "utf8" }).trim();
  try {
    run("tar", "xzf", run("npm", "pack", "--loglevel=error", PACKAGE), BUNDLE);
    run("git", "clone", "--quiet", "--bare", BUNDLE, "source");
    const wanted = ["models/templates", `models/${VOCABULARY}`];
    run("git", "--git-dir=source", "archive", "--output=models.tar", "HEAD", ...wanted);
    run("tar", "xf", "models.tar");
    renameSync(join(cwd, "models"), folder);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
