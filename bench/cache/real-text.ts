// Workloads on other people's text, from packages that the lock pins. The changes are seeded.
import { readFileSync } from "node:fs";
import type { Source } from "./workloads.js";

const read = (path: string): string =>
  readFileSync(new URL(`../../node_modules/${path}`, import.meta.url), "utf8");

const CODE = read("eslint/lib/eslint/eslint.js").split("\n");

const PARAGRAPHS = ["eslint", "zod", "fast-check", "ai", "openai"]
  .flatMap((name) => read(`${name}/README.md`).split(/\n\n+/))
  .filter(({ length }) => length > 200 && length < 1_500);

/** Whole numbers below a limit. */
function random(seed: number): (limit: number) => number {
  let state = seed * 7_919 + 1_000_003;
  return (limit) => (state = (state * 48_271) % 2_147_483_647) % limit;
}

/** Before each call, a line is changed, or three are added, or two are removed. */
function editedCode(length: number): Source {
  const below = random(length);
  const lines = CODE.slice(0, length);
  const versions: string[] = [];
  const text = (call: number): string => {
    while (versions.length <= call) {
      versions.push(lines.join("\n"));
      const [at, from, kind] = [below(lines.length), below(CODE.length), below(4)];
      if (kind === 0) lines.splice(at, 0, ...CODE.slice(from, from + 3));
      else if (kind === 1) lines.splice(at, 2);
      else lines[at] += ` // checked in step ${versions.length}`;
    }
    return versions[call] ?? "";
  };
  return { position: "after_intermediate_msg_prompt", text };
}

const passages: Source = {
  position: "after_input_msg_prompt",
  text(_, turn) {
    const below = random(turn);
    return Array.from({ length: 8 }, () => PARAGRAPHS[below(PARAGRAPHS.length)]).join("\n\n");
  },
};

const notes: Source = {
  position: "system_msg_prompt",
  text: (call) => PARAGRAPHS.slice(0, 5 + Math.floor(call / 8)).join("\n"),
};

const longFile = editedCode(600);

export const REAL_TEXT: Readonly<Record<string, readonly Source[]>> = {
  "120 lines of code, edited": [editedCode(120)],
  "600 lines of code, edited": [longFile],
  "passages from READMEs": [passages],
  "notes that grow": [notes],
  "the last three": [longFile, passages, notes],
};
