import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { CHECKOUT } from "../../test/support/scratch.js";

/** The folders of the desk's scratch copies, which outlive it. */
export const copies: string[] = [];
afterAll(() => copies.forEach((copy) => rmSync(copy, { recursive: true })));

/** Runs an example as its npm script does, but with none of the developer's keys or settings. */
export async function runExample(name: string, args: string[], { stdin = "", env = {} } = {}) {
  const child = spawn(
    process.execPath,
    ["--import", "tsx", join("examples", name, "main.ts"), ...args],
    { cwd: CHECKOUT, timeout: 100_000, env: { PATH: process.env.PATH, ...env } },
  );
  child.stdin.end(stdin);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  const copy = /^Working on a copy: (.*)/.exec(stdout)?.[1];
  if (copy) copies.push(dirname(copy));
  return { status, stdout, stderr };
}

/** The offline model's replies in an example's output, without their label. */
export function repliesIn(stdout: string): string[] {
  const [, ...replies] = stdout.split("[offline stand-in, not a language model]\n");
  return replies.map((reply) => reply.split(/\n\n(?:> |The result is in )/)[0].trimEnd());
}

/** Serves a `fetch` on loopback for as long as `use` takes. */
export async function withServer(fetch, use: (baseUrl: string, calls: Call[]) => Promise<void>) {
  const calls: Call[] = [];
  const server = createServer(async (request, response) => {
    calls.push({ url: request.url, headers: request.headers });
    const reply = await fetch(request.url, { body: await text(request) });
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    response.end(await reply.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await use(`http://127.0.0.1:${server.address().port}/v1`, calls);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

interface Call {
  url: string;
  headers: Record<string, unknown>;
}
