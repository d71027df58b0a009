import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readPage } from "../../test/docs/page.js";
import { output } from "../../test/support/run.js";
import { CHECKOUT, writeFiles } from "../../test/support/scratch.js";

export const INTEGRATION = join(CHECKOUT, "integration");

/** A program that this folder's packages install. */
export const bin = (name: string) => join(INTEGRATION, "node_modules/.bin", name);

/** The README's first tool, exactly as it stands there, and the program that uses it. */
export const SOURCES = {
  "memory.ts": readPage("README.md").blocks.find(({ code }) => /export class Memory/.test(code))!
    .code,
  "program.ts": readFileSync(join(INTEGRATION, "support/program.ts"), "utf8"),
};

/** Runs a TypeScript module on Node, in a project that has `SOURCES`. It must print JSON. */
async function onNode(cwd: string, source: string) {
  writeFiles(cwd, { "on-node.ts": source });
  const tsx = join(CHECKOUT, "node_modules/.bin/tsx");
  return JSON.parse(await output(tsx, ["on-node.ts"], { cwd }));
}

/** A session that Node saved, and the requests that Node sends. */
export function baselineIn(cwd: string) {
  writeFiles(cwd, SOURCES);
  return onNode(
    cwd,
    `import { Memory } from "./memory.ts";
    import { firstTurn, requestsOf } from "./program.ts";
    const saved = JSON.parse(JSON.stringify((await firstTurn(Memory)).saved));
    console.log(JSON.stringify({ saved, requests: await requestsOf(Memory, saved) }));`,
  );
}
