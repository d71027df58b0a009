import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { llamaModelsFolder, VOCABULARY } from "../support/llama-files.js";
import { CONTEXT_TOKENS, tinyModel } from "./tiny-model.js";

const PROGRAM = process.env.LLAMA_SERVER || "llama-server";
const HOST = "127.0.0.1";
const TEMPLATE = "Qwen-Qwen2.5-7B-Instruct.jinja";
const START_TIMEOUT_MS = 60_000;

/** The server would drop a kept connection while the next conversation is being built. */
const headers = { connection: "close" };

export const HOW_TO_INSTALL = `Not confirmed on a real server: could not run "${PROGRAM}".
Put llama-server on the PATH, or set LLAMA_SERVER to it. conda-forge has a build, of about 1 GB:

  micromamba create -y -p .cache/llama -c conda-forge 'llama.cpp=*=cpu*'
  LLAMA_SERVER=.cache/llama/bin/llama-server npm run bench:cache`;

export type Post = <Reply>(path: string, body: object) => Promise<Reply>;

/** `undefined` if the program cannot be run. */
export function serverVersion(): string | undefined {
  const { status, stdout, stderr } = spawnSync(PROGRAM, ["--version"], { encoding: "utf8" });
  return status === 0 ? (/version: (.*)/.exec(stdout + stderr)?.[1] ?? "unknown") : undefined;
}

/** Runs `use` with a new server on loopback, which caches one prompt: the latest. */
export async function withServer<T>(use: (post: Post) => Promise<T>): Promise<T> {
  const models = llamaModelsFolder();
  const folder = mkdtempSync(join(tmpdir(), "inject-prompt-"));
  const model = join(folder, "tiny.gguf");
  writeFileSync(model, tinyModel(readFileSync(join(models, VOCABULARY))));

  const port = await freePort();
  const args = [
    ["--offline", "--host", HOST, "--port", String(port), "--model", model],
    ["--jinja", "--chat-template-file", join(models, "templates", TEMPLATE)],
    ["--ctx-size", String(CONTEXT_TOKENS), "--parallel", "1", "--cache-ram", "0", "--threads", "1"],
  ];
  const server = spawn(PROGRAM, args.flat(), { stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(server, "close");
  let log = "";
  server.stderr.on("data", (chunk) => (log += chunk));
  try {
    const url = `http://${HOST}:${port}`;
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await fetch(`${url}/health`, { headers }).catch(() => undefined))?.ok) {
      if (server.exitCode !== null || server.signalCode || Date.now() > deadline) {
        throw new Error(`llama-server did not start:\n${log}`);
      }
      await sleep(100);
    }
    return await use((path, body) => post(url + path, body));
  } finally {
    server.kill();
    await closed;
    rmSync(folder, { recursive: true });
  }
}

async function post<Reply>(url: string, body: object): Promise<Reply> {
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  if (response.ok) return (await response.json()) as Reply;
  throw new Error(`llama-server answered ${response.status}: ${await response.text()}`);
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, HOST);
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
