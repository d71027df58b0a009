import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { DeliveryOptions } from "inject-prompt";
import { requestsOf } from "./conversation.js";
import { type Judge, judgeFor, type Verdict } from "./judge.js";
import { llamaModelsFolder } from "../support/llama-files.js";

/** Every template must keep these. */
const OURS: Record<string, DeliveryOptions> = {
  "the default": {},
  "the default, under append delivery": { delivery: "append" },
  "the default, under incremental delivery": { delivery: "incremental" },
};

/** The obvious ways to inject, which also show that the check can fail. */
const OBVIOUS: Record<string, DeliveryOptions> = {
  "each position as a system message": { placement: { systemMessages: "anywhere" } },
  "a user message after tool results": { placement: { afterToolResults: "user-message" } },
};

const folder = join(llamaModelsFolder(), "templates");
const files = readdirSync(folder).filter((file) => file.endsWith(".jinja"));
const plain = await requestsOf();
const judges = new Map<string, Judge>();
const unfit: [string, Verdict][] = [];
for (const file of files) {
  const judge = judgeFor(readFileSync(join(folder, file), "utf8"), plain);
  if (typeof judge === "string") unfit.push([basename(file, ".jinja"), judge]);
  else judges.set(basename(file, ".jinja"), judge);
}

console.log(`${judges.size} of ${files.length} templates keep every message with no injection.`);
console.log("The others are not counted:");
for (const [name, verdict] of unfit) console.log(`  ${name}: ${verdict}`);

console.log("\nTemplates that keep every segment, in order, and their reasoning");
let isMet = judges.size > 0;
for (const [label, options] of Object.entries({ ...OURS, ...OBVIOUS })) {
  const requests = await requestsOf(options);
  const verdicts = [...judges].map(([name, judge]) => ({ name, verdict: judge(requests) }));
  const failures = verdicts.filter(({ verdict }) => verdict !== "kept");
  const tally = [...new Set(failures.map(({ verdict }) => verdict))].map(
    (kind) => `  ${kind}: ${failures.filter(({ verdict }) => verdict === kind).length}`,
  );
  const kept = judges.size - failures.length;
  console.log(`  ${label.padEnd(40)} ${kept} of ${judges.size}${tally.join("")}`);
  if (!(label in OURS)) continue;
  for (const { name, verdict } of failures) console.log(`    ${name}: ${verdict}`);
  isMet &&= failures.length === 0;
}

console.log(`\nAll of them, by default: ${isMet ? "met" : "MISSED"}`);
if (!isMet) process.exitCode = 1;
