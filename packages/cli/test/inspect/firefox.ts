// Playwright cannot drive Debian's Firefox, so this speaks WebDriver BiDi to it directly.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import WebSocket from "ws";
import { scratchFolder, writeFiles } from "../../../../test/support/scratch.js";
import { findProgram } from "./chromium.js";

export const firefoxPath = process.env.FIREFOX || findProgram("firefox-esr", "firefox");

/** Firefox looks up its maker's hosts as it starts. Here no name resolves. */
const OFFLINE = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n';

const profile = scratchFolder();

export interface Tab {
  /** Presses each character's key. WebDriver has private characters for keys such as Enter. */
  type(keys: string): Promise<void>;
  /** The function runs in the page, and must return JSON. */
  evaluate(work: () => unknown): Promise<unknown>;
}

export async function inFirefox(url: string, use: (tab: Tab) => Promise<void>): Promise<void> {
  if (!firefoxPath) throw new Error("Firefox was not found. Put it on PATH, or set FIREFOX.");
  writeFiles(profile, { "user.js": OFFLINE });
  const args = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile];
  const firefox = spawn(firefoxPath, args, { stdio: ["ignore", "ignore", "pipe"] });
  const exit = once(firefox, "exit");
  try {
    const send = await connect(firefox.stderr);
    await send("session.new", { capabilities: {} });
    const { context } = await send("browsingContext.create", { type: "tab" });
    await send("browsingContext.navigate", { context, url, wait: "complete" });
    await use({
      async type(keys) {
        const actions = [...keys].flatMap((value) =>
          ["keyDown", "keyUp"].map((type) => ({ type, value })),
        );
        await send("input.performActions", {
          context,
          actions: [{ type: "key", id: "keyboard", actions }],
        });
      },
      async evaluate(work) {
        const expression = `JSON.stringify((${work})())`;
        const request = { expression, target: { context }, awaitPromise: false };
        const { result, exceptionDetails } = await send("script.evaluate", request);
        if (exceptionDetails) throw new Error(exceptionDetails.text);
        return JSON.parse(result.value);
      },
    });
  } finally {
    firefox.kill();
    await exit;
  }
}

/** Gives a function that sends one command at a time. */
async function connect(log: NodeJS.ReadableStream) {
  let address: string | undefined;
  for await (const line of createInterface(log)) {
    address = /listening on (ws:\S+)/.exec(line)?.[1];
    if (address) break;
  }
  if (!address) throw new Error("Firefox ended before it could be driven.");
  log.resume();
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");
  socket.on("error", () => {});
  return async (method: string, params: object) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const { result, error, message } = JSON.parse(
      String(await once(socket, "message").then(([data]) => data)),
    );
    if (error) throw new Error(`${method}: ${error}: ${message}`);
    return result;
  };
}
