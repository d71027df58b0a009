import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";

const SOURCE = "packages/checker/src";

/** The evaluator's modules call each other as the grammar's rules do, so they count as one. */
const unitOf = (file: string) => (file.startsWith("evaluator/") ? "evaluator" : file);

test("the checker has no import circle outside its evaluator, even of types", () => {
  const imports = new Map<string, string[]>();
  for (const file of readdirSync(SOURCE, { recursive: true, encoding: "utf8" })) {
    if (!file.endsWith(".ts")) continue;
    const text = readFileSync(join(SOURCE, file), "utf8");
    const targets = [...text.matchAll(/ from "(\.[^"]+)\.js"/g)]
      .map(([, path]) => unitOf(join(dirname(file), `${path}.ts`)))
      .filter((target) => target !== unitOf(file));
    imports.set(unitOf(file), [...(imports.get(unitOf(file)) ?? []), ...targets]);
  }
  expect(imports.get("checker.ts")).toContain("evaluator");

  // What cannot be peeled off from the leaves up is in a circle, or imports one.
  for (let size = Infinity; imports.size < size;) {
    size = imports.size;
    for (const [unit, targets] of imports)
      if (!targets.some((target) => imports.has(target))) imports.delete(unit);
  }
  expect([...imports.keys()]).toEqual([]);
});
