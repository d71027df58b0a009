import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { output } from "../../test/support/run.js";
import { CHECKOUT } from "../../test/support/scratch.js";
import { bin, INTEGRATION } from "./project.js";

/** The default page downloads fonts, so it is left out, with Tailwind and ESLint. */
const CHOICES = ["--yes", "--empty", "--no-tailwind", "--no-eslint", "--no-agent-feedback"];

/** A new folder from which `next` can be found. Turbopack follows no link out of its root. */
export function folderBesideNext(): string {
  mkdirSync(join(INTEGRATION, ".cache"), { recursive: true });
  const folder = mkdtempSync(join(INTEGRATION, ".cache/next-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs `create-next-app` in `cwd`, installs the built package, and gives the app's folder. */
export async function createNextApp(cwd: string): Promise<string> {
  // It always asks a registry for a newer version of itself.
  const registry = createServer((_request, response) => response.writeHead(404).end());
  await once(registry.listen(0, "127.0.0.1"), "listening");
  const env = {
    ...process.env,
    npm_config_registry: `http://127.0.0.1:${registry.address().port}/`,
    XDG_CONFIG_HOME: cwd,
  };
  const args = ["app", ...CHOICES, "--skip-install", "--disable-git"];
  await output(bin("create-next-app"), args, { cwd, env }).finally(() => registry.close());

  const app = join(cwd, "app");
  for (const name of ["package.json", "dist"]) {
    cpSync(join(CHECKOUT, name), join(app, "node_modules/inject-prompt", name), {
      recursive: true,
    });
  }
  return app;
}

/** Jest's NODE_ENV would reach Next otherwise. */
export const NEXT_ENV = { ...process.env, NODE_ENV: "production", NO_COLOR: "1" };

/** Serves a built app on a free port. */
export async function startNext(cwd: string): Promise<{ url: string; stop(): void }> {
  const args = ["start", "--hostname", "127.0.0.1", "--port", "0"];
  const server = spawn(bin("next"), args, { cwd, env: NEXT_ENV });
  let printed = "";
  const url = await new Promise<string>((resolve, reject) => {
    server.once("exit", () => reject(new Error(`next start ended:\n${printed}`)));
    server.stderr.on("data", (text) => (printed += text));
    server.stdout.on("data", (text) => {
      printed += text;
      const [, address] = /(http:\/\/127\.0\.0\.1:\d+)[^]*Ready/.exec(printed) ?? [];
      if (address) resolve(address);
    });
  });
  return { url, stop: () => server.kill() };
}
