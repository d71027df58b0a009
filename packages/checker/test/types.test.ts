import { describe, expect, test } from "@jest/globals";
import { FS } from "./hooks.js";
import { toolWith, verdicts } from "./project.js";

const NOTES = `${FS}
export class Notes { all() { return read("a"); } title() { return "Notes"; } }
export const openNotes = () => new Notes();
export function createStore() { return { all() { return read("a"); }, title: () => "Notes" }; }
export interface Deps { notes: Record<string, Notes> }`;

const using = (type: string, call: string) => ({
  "notes.ts": NOTES,
  "t.ts": toolWith(
    `return ${call};`,
    `constructor(private it: ${type}) { super(); }`,
    'import type { createStore, Deps, Notes, openNotes } from "./notes.js";',
  ),
});

describe.each([
  ["Notes[]", "this.it[0].all()"],
  ["Notes[]", "this.it.map((notes) => notes.all()).join()"],
  ["readonly Notes[]", "{ for (const notes of this.it) notes.all(); }"],
  ["ReturnType<typeof openNotes>", "this.it.all()"],
  ["ReturnType<typeof createStore>", "this.it.all()"],
  ["Map<string, Notes>", 'this.it.get("a")?.all()'],
  ["Deps", "this.it.notes[ctx.step].all()"],
  ["() => Notes", "this.it().all()"],
])("a service in %s, called as %s,", (type, code) => {
  const call = code.startsWith("{") ? `(() => ${code})()` : code;

  test("is followed with types", () => {
    expect(verdicts(using(type, call), { types: true })).toEqual(["T hook-io"]);
  });

  test("may have pure methods", () => {
    expect(verdicts(using(type, call.replace("all()", "title()")), { types: true })).toEqual([]);
  });
});

test("types name a client that an installed package's function returns", () => {
  const files = {
    "node_modules/pg/package.json": '{ "name": "pg", "types": "index.d.ts" }',
    "node_modules/pg/index.d.ts":
      "export class Pool { query(text: string): unknown; size(): number }",
    "t.ts": toolWith(
      'this.all[0].size(); this.all[0].query("select 1");',
      "all: Pool[] = [];",
      'import type { Pool } from "pg";',
    ),
  };
  expect(verdicts(files)).toEqual([]);
  expect(verdicts(files, { types: true })).toEqual(["T hook-io"]);
});
