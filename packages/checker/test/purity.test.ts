import { describe, expect, test } from "@jest/globals";
import { check, IMPORT, LEGAL, underlined, verdicts } from "./project.js";

const tool = (body: string, members = "", head = "") =>
  `${IMPORT}${head}\n@InjectPrompt(${LEGAL})\nexport class T extends BaseTool {\n${members}\nformatPrompt(ctx) {\n${body}\n}\n}`;
const FS = `import fs, { readFileSync as read } from "node:fs";`;

type Case = [body: string, members?: string, head?: string];

describe.each<[string, string[], Case[]]>([
  [
    "is IO",
    ["T hook-io"],
    [
      [`return read("a").toString().trim();`, "", FS],
      [`fs.promises.readFile("a");`, "", FS],
      [`return paths.map(read);`, "", FS],
      [`read.call(null, "a");`, "", FS],
      [`require("fs").existsSync("a");`],
      [`import("./late.js");`],
      [`globalThis.fetch(url).then((r) => r.text());`],
      [`new WebSocket(url);`],
      [`https.get(url);`, "", `import * as https from "https";`],
      [`this.api.get("/");`, "api = axios.create();", `import axios from "axios";`],
      [
        `run("ls");`,
        "",
        `import { exec } from "child_process"; import { promisify } from "util"; const run = promisify(exec);`,
      ],
      [`process.stdout.write("x");`],
      [
        `this.store.query("select 1");`,
        "constructor(private store: Pool) { super(); }",
        `import type { Pool } from "pg";`,
      ],
      [
        `this.#store.prepare("select 1").get();`,
        "#store; constructor() { super(); this.#store = new Database(); }",
        `import Database from "better-sqlite3";`,
      ],
      [
        `this.deps.orm.user.findMany();`,
        "constructor(private deps: Deps) { super(); }",
        `import { PrismaClient } from "@prisma/client"; interface Deps { orm: PrismaClient }`,
      ],
      [
        `cache.get("k");`,
        "",
        `import { createClient } from "redis"; const cache = createClient();`,
      ],
      ["sql`select 1`;", "", `import postgres from "postgres"; const sql = postgres();`],
      [`this.db.query("select 1");`, "constructor(db) { super(); this.db = db; }"],
      [
        `return this.#load();`,
        `#load() { return this.notes; } get notes() { return read("a"); }`,
        FS,
      ],
      [`return this.load();`, `load = () => read("a");`, FS],
      [`return T.load();`, `static load() { return read("a"); }`, FS],
      [`const load = () => read("a"); return load();`, "", FS],
      [`return attempt(() => read("a"));`, "", `${FS} const attempt = (f) => f();`],
      [
        `return new Notes().text;`,
        "",
        `${FS} class Notes { constructor() { this.text = read("a"); } }`,
      ],
      [
        `return this.notes.all();`,
        "constructor(private notes: Notes) { super(); }",
        `${FS} class Notes { all() { return read("a"); } }`,
      ],
      [
        `return even(3);`,
        "",
        `${FS} function even(n) { return odd(n); } function odd(n) { return n ? even(n - 1) : read("a"); }`,
      ],
    ],
  ],
  [
    "is impure",
    ["T hook-impure"],
    [
      ["return new Date().toISOString();"],
      ["const { now } = Date; return now();"],
      ["return age();", "", "const age = (now = performance.now()) => now;"],
      ["return new Intl.DateTimeFormat().format();"],
      ["return dayjs().format();", "", `import dayjs from "dayjs";`],
      ["return Math.random();"],
      ["return randomUUID();", "", `import { randomUUID } from "node:crypto";`],
      ["this.calls++;"],
      ["return (this.#text ??= build());", "#text;"],
      ["delete this.seen[key];"],
      ["[this.a] = pair;"],
      ["this.hits.push(1);", "hits: number[] = [];"],
      ["return this.hits.sort();"],
      ["Object.assign(this, next);"],
      ["const { state } = this; state.count = 1;"],
      ["for (const hit of this.hits) hit.shown = true;"],
      ["this.hits.forEach((hit) => { hit.shown = true; });"],
      ["ids.forEach((id) => this.seen.add(id));", "seen = new Set();"],
      ["this.reset();", "reset = () => { this.hits = []; };"],
      ["touch(this);", "", "function touch(tool) { tool.touched = true; }"],
      [
        "this.counter.next();",
        "counter = new Counter();",
        "class Counter { n = 0; next() { return ++this.n; } }",
      ],
    ],
  ],
  [
    "is fine",
    [],
    [
      ["return new Date(ctx.now).toISOString() + this.started.getTime();", "started = new Date();"],
      [
        "return this.text.trim();",
        `text = read("a", "utf8"); execute() { this.text = read("b"); }`,
        FS,
      ],
      [
        "return this.rows.find(isOpen);",
        `rows = new Database().prepare("select 1").all();`,
        `import Database from "better-sqlite3";`,
      ],
      [
        "return this.user.tags.find(isOpen);",
        "user?: User;",
        `import type { User } from "@prisma/client";`,
      ],
      ["return this.db.get(key);", "db = new Map();"],
      ["return fetch(1);", "", "const fetch = (id) => table[id];"],
      ["const Date = { now: () => 0 }; return Date.now();"],
      [`const unused = () => read("a"); return "";`, "", FS],
      [`return path.join(process.cwd(), process.env.HOME);`, "", `import path from "node:path";`],
      [
        `return createHash("md5").update(this.text).digest("hex");`,
        "",
        `import { createHash } from "node:crypto";`,
      ],
      ["const lines = [...this.hits].sort(); lines.push(1); let n = this.count; n++;"],
      ["return this.hits.filter(isOpen).reverse();"],
      ["return this.due.add(1);", "due = dayjs(0);", `import dayjs from "dayjs";`],
      [
        "return new Lines().add(this.text);",
        "",
        "class Lines { all = []; constructor() { this.n = 0; } add(x) { this.all.push(x); } }",
      ],
      ["return age(ctx.now);", "", "const age = (now = Date.now()) => now;"],
      ["return this.add(1);", "add(n) { return this.count + n; }"],
    ],
  ],
])("a hook %s", (_, expected, cases) => {
  test.each(cases.map((parts) => [parts[0], tool(...parts)]))("with: %s", (_, text) => {
    expect(verdicts(text)).toEqual(expected);
  });
});

test("a helper in another file is reported at its call, with the way to the IO and the repair", () => {
  const text = tool("return notes.load();", "", `import * as notes from "./notes.js";`);
  const notes = `${FS}\nconst text = () => read("a");\nexport function load() { return text(); }`;
  const { diagnostics } = check({ "t.ts": text, "notes.ts": notes });
  expect(diagnostics).toMatchObject([
    {
      code: "hook-io",
      severity: "error",
      message: expect.stringContaining('`notes.load()` → `text()` → `read("a")` (notes.ts:2)'),
    },
  ]);
  expect(diagnostics[0]?.message).toContain("prepare or execute");
  expect(underlined(text, diagnostics[0]!)).toBe("notes.load()");
});

test("the clock is a warning that names ctx.now, at the code inside a callback", () => {
  const text = tool("return hits.map((hit) => Date.now() - hit.at);");
  const { diagnostics } = check(text);
  expect(diagnostics).toMatchObject([
    { severity: "warning", message: expect.stringContaining("ctx.now") },
  ]);
  expect(underlined(text, diagnostics[0]!)).toBe("Date.now()");
});

test("an inherited hook is reported where the effect is written, and only there", () => {
  const text = `${tool("return this.body() + Math.random();", `body() { return ""; }`, FS)}
    class Same extends T {}
    class Reads extends T { body() { return read("a"); } }`;
  const { diagnostics } = check(text);
  expect(diagnostics.map((found) => `${found.className} ${underlined(text, found)}`)).toEqual([
    "T Math.random()",
    'Reads read("a")',
  ]);
});

test("super calls are followed", () => {
  const text = `${IMPORT}${FS} abstract class P extends BaseTool { load() { return read("a"); } }
    @InjectPrompt(${LEGAL}) class T extends P { load() {} formatPrompt() { return super.load(); } }`;
  expect(verdicts(text)).toEqual(["T hook-io"]);
});

test("a mixin that knows nothing of us is reported on the tool that uses it", () => {
  const files = {
    "mixin.ts":
      "export const Timed = (Base) => class extends Base { formatPrompt() { return Date(); } };",
    "t.ts": `${IMPORT}import { Timed } from "./mixin"; @InjectPrompt(${LEGAL}) class T extends Timed(BaseTool) {}`,
  };
  expect(verdicts(files)).toEqual(["T hook-impure"]);
});

test("a helper that is shared by many calls is no reason to give up", () => {
  const helpers = Array.from(
    { length: 30 },
    (_, n) => `function f${n}(x) { f${n + 1}(x); f${n + 1}(x); }`,
  ).join("\n");
  expect(verdicts(tool("f0(1);", "", `${helpers} function f30() { Math.random(); }`))).toEqual([
    "T hook-impure",
  ]);
});

test("calls too deep to follow are unresolved", () => {
  const helpers = Array.from({ length: 200 }, (_, n) => `function f${n}() { f${n + 1}(); }`).join(
    "\n",
  );
  expect(verdicts(tool("f0();", "", helpers))).toEqual(["T unresolved"]);
});

test("another framework's formatPrompt may do what it likes", () => {
  expect(verdicts("class T extends Map { formatPrompt() { fetch(url); } }")).toEqual([]);
});
