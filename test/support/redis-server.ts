import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";

/** A port that nothing listens on. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A real redis-server of the test's own. Started again in the same folder, it has its data. */
export async function startRedis(folder: string, port: number) {
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder, "--save", "3600 1"];
  const child = spawn("redis-server", args, { stdio: ["ignore", "pipe", "inherit"] });
  let log = "";
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (data) => /Ready to accept/.test((log += data)) && resolve(undefined));
    child.on("exit", () => reject(new Error(`redis-server ended:\n${log}`)));
    child.on("error", (cause) => {
      const repair = "Install it, as with: sh scripts/ensure-redis.sh";
      reject(new Error(`redis-server did not start. ${repair}`, { cause }));
    });
  });
  const ended = once(child, "exit");
  return { url: `redis://127.0.0.1:${port}`, stop: (signal?) => (child.kill(signal), ended) };
}
