// Real installs, offline: every package comes from the cache that `npm ci` filled.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { output } from "../support/run.js";
import { CHECKOUT, linkFromCheckout, writeFiles } from "../support/scratch.js";

/** A git install puts every development dependency in a clone of its own, and builds there. */
export const INSTALL_TIMEOUT = 900_000;

const NOT_SOURCE = /^(.*\/)?(\.git|\.cache|coverage|dist|node_modules|.*\.tgz)$/;

/** The flags reach the npm that prepares a git install only by way of the environment. */
export const OFFLINE = {
  ...process.env,
  npm_config_offline: "true",
  npm_config_loglevel: "error",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

const npm = (cwd: string, ...args: string[]) =>
  output("npm", args, { cwd, env: OFFLINE, timeout: INSTALL_TIMEOUT });

/** The working tree, committed or not, with nothing built. */
function copySource(folder: string): void {
  const filter = (path: string) => !NOT_SOURCE.test(relative(CHECKOUT, path));
  cpSync(CHECKOUT, folder, { recursive: true, filter });
}

/** The path of the file that `npm pack` makes of the source. */
export async function tarball(folder: string): Promise<string> {
  copySource(folder);
  linkFromCheckout("node_modules", join(folder, "node_modules"));
  await npm(folder, "pack");
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tgz"))!,
  );
}

/** The URL of a new repository that holds the source. */
export async function gitUrl(cwd: string): Promise<string> {
  copySource(cwd);
  const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
  // Inside a git hook, the GIT_ variables would point these commands at the checkout.
  const env = { PATH: process.env.PATH };
  for (const command of [["init"], ["add", "."], ["commit", "--message", "Source"]]) {
    await output("git", [...settings.flatMap((it) => ["-c", it]), ...command], { cwd, env });
  }
  return `git+${pathToFileURL(cwd)}`;
}

/** Makes a project that depends on `spec` alone. */
export async function install(project: string, spec: string): Promise<void> {
  // Starting from our lock keeps npm to the versions that the cache has.
  const lock = JSON.parse(readFileSync(join(CHECKOUT, "package-lock.json"), "utf8"));
  const packages = Object.entries<{ dev?: true }>(lock.packages).filter(
    ([path, { dev }]) => path && !dev,
  );
  writeFiles(project, {
    "package.json": { private: true },
    "package-lock.json": { lockfileVersion: 3, packages: Object.fromEntries(packages) },
  });
  await npm(project, "install", spec).catch((cause: Error) => {
    if (!cause.message.includes("ENOTCACHED")) throw cause;
    throw new Error("npm's cache lacks a locked package. Run npm ci to fill it.", { cause });
  });
}
