// Each function runs the default export of a project's `main.ts`, and gives the lines that it wrote to the console.
import { join } from "node:path";
import { build } from "esbuild";
import { launchChromium } from "../../packages/cli/test/inspect/chromium.js";
import { run } from "../../test/support/run.js";
import { writeFiles } from "../../test/support/scratch.js";
import { bin } from "./project.js";

type Runtime = (cwd: string) => Promise<string[]>;

async function linesOf(program: string, args: string[], cwd: string): Promise<string[]> {
  const env = { ...process.env, NO_COLOR: "1", DENO_DIR: join(cwd, ".deno") };
  const { status, stdout, stderr } = await run(program, args, { cwd, env });
  if (status !== 0) throw new Error(`${program} ended with ${status}:\n${stdout}${stderr}`);
  return `${stdout}\n${stderr}`.split("\n");
}

/** For the web, with no polyfill, alias or external. `target` only compiles the decorator. */
async function bundle(cwd: string): Promise<string> {
  const { outputFiles, warnings } = await build({
    entryPoints: [join(cwd, "main.ts")],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    write: false,
  });
  expect(warnings).toEqual([]);
  return outputFiles[0]!.text;
}

/** `workerd test` calls the worker's `test` handler, and opens no socket. */
const workerd =
  (compatibilityDate: string): Runtime =>
  async (cwd) => {
    writeFiles(cwd, {
      "main.js": await bundle(cwd),
      "worker.js": `import test from "./main.js"; export default { test };`,
      "config.capnp": `using Workerd = import "/workerd/workerd.capnp";
        const config :Workerd.Config = (services = [(name = "main", worker = (
          modules = [
            (name = "worker.js", esModule = embed "worker.js"),
            (name = "main.js", esModule = embed "main.js"),
          ],
          compatibilityDate = "${compatibilityDate}",
        ))]);`,
    });
    return linesOf(bin("workerd"), ["test", "config.capnp"], cwd);
  };

/** On a blank page, which is no secure context, and so has the fewest globals. */
const chromium: Runtime = async (cwd) => {
  const code = await bundle(cwd);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const lines: string[] = [];
    page.on("console", (message) => lines.push(message.text()));
    await page.evaluate(`(async () => {
      const blob = new Blob([${JSON.stringify(code)}], { type: "text/javascript" });
      await (await import(URL.createObjectURL(blob))).default();
    })()`);
    return lines;
  } finally {
    await browser.close();
  }
};

/** Bun and Deno compile the TypeScript, and find the package, by themselves. */
const unbundled =
  (name: string, args: string[]): Runtime =>
  (cwd) => {
    writeFiles(cwd, { "start.ts": `import main from "./main.ts"; await main();` });
    return linesOf(bin(name), [...args, "start.ts"], cwd);
  };

export const RUNTIMES: Record<string, Runtime> = {
  Bun: unbundled("bun", ["run", "--no-install"]),
  // The AI SDK needs these two permissions.
  Deno: unbundled("deno", ["run", "--cached-only", "--no-prompt", "--allow-env", "--allow-sys"]),
  "workerd, without Node's modules": workerd("2024-01-01"),
  "workerd, at its latest date": workerd("2026-12-11"),
  Chromium: chromium,
};
