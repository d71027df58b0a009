// What the web example's tests start. Each process is stopped when the test file ends.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { stripVTControlCharacters } from "node:util";
import * as redis from "../support/redis-server.js";
import { CHECKOUT, scratchFolder } from "../support/scratch.js";

const running = new Set<() => unknown>();
afterAll(() => Promise.all([...running].map((stop) => stop())));

// Second, so that it is removed last: Redis does not stop if it cannot save.
export const folder = scratchFolder();

async function started(child: ChildProcess, ready: RegExp) {
  const exit = once(child, "exit");
  const stop = () => (child.kill(), exit);
  running.add(stop);
  let printed = "";
  const match = await new Promise<RegExpExecArray>((resolve, reject) => {
    exit.then(() => reject(new Error(`${child.spawnargs.join(" ")} ended:\n${printed}`)), reject);
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        printed += stripVTControlCharacters(String(text));
        const found = ready.exec(printed);
        if (found) resolve(found);
      });
    }
  });
  return { match, stop };
}

/** What `npm run example:web` runs. npm itself would not pass a signal on. */
export const START = ["--import", "tsx", "examples/start-web.ts"];

/** Jest's NODE_ENV would reach Next otherwise. */
export const OPTIONS = { cwd: CHECKOUT, env: { ...process.env, NODE_ENV: undefined } };

export async function startApp(...flags: string[]) {
  const child = spawn(process.execPath, [...START, "--port", "0", ...flags], OPTIONS);
  const { match, stop } = await started(child, /(http:\/\/127\.0\.0\.1:\d+)[^]*Ready/);
  return { url: match[1], stop };
}

export async function startRedis(port: number) {
  const server = await redis.startRedis(folder, port);
  running.add(server.stop);
  return server;
}

/** An OpenAI-compatible server. The test writes each reply, piece by piece. */
export async function startModel() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  running.add(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    async nextCall() {
      const [request, response] = await once(server, "request");
      const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
      const send = (choice) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
      const end = (delta, finish_reason) => (send({ delta, finish_reason }), response.end());
      return {
        body,
        write: (content) => send({ delta: { content } }),
        end: (content) => end({ content }, "stop"),
        callTool(name, input) {
          const call = { name, arguments: JSON.stringify(input) };
          end(
            { tool_calls: [{ index: 0, id: crypto.randomUUID(), function: call }] },
            "tool_calls",
          );
        },
        refuse: (message) => response.writeHead(401).end(JSON.stringify({ error: { message } })),
      };
    },
  };
}
