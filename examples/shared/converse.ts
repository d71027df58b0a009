import { createInterface } from "node:readline";
import type { AgentSession } from "inject-prompt/agent";
import { asText, paint, warn } from "./terminal.js";

/** Runs a turn for `first`, if there is one. If interactive, it then runs one for each line typed. */
export async function converse(
  session: AgentSession,
  first: string | undefined,
  interactive = false,
): Promise<void> {
  if (first !== undefined) {
    console.log(paint("bold", `> ${first}`));
    await streamTurn(session, first);
  }
  if (!interactive) return;

  const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: "\n> " });
  let turn: AbortController | undefined;
  let isOpen = true;
  lines.on("close", () => (isOpen = false));
  // Ctrl+C stops the turn, and the session goes on. At the prompt it ends the session.
  lines.on("SIGINT", () => (turn ? turn.abort(new Error("Stopped.")) : lines.close()));
  lines.prompt();
  for await (const line of lines) {
    if (!lines.terminal) console.log(asText(line));
    if (line.trim()) {
      turn = new AbortController();
      await streamTurn(session, line, turn.signal).catch((error: Error) => {
        warn(error.message);
        if (!lines.terminal) process.exitCode = 1;
      });
      turn = undefined;
    }
    if (isOpen) lines.prompt();
  }
  console.log();
}

async function streamTurn(session: AgentSession, input: string, signal?: AbortSignal) {
  let isMidLine = false;
  try {
    for await (const event of session.stream(input, { signal })) {
      if (event.type === "text") process.stdout.write(asText(event.text));
      else if (isMidLine) console.log();
      isMidLine = event.type === "text";

      if (event.type === "tool-call") {
        console.log(paint("dim", `→ ${event.toolName} ${JSON.stringify(event.input)}`));
      } else if (event.type === "tool-result") {
        console.log(paint("dim", `← ${event.text}`));
      }
    }
  } finally {
    if (isMidLine) console.log();
  }
}
