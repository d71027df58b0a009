import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { Checker } from "../src/index.js";
import { FS } from "./hooks.js";
import {
  brief,
  check,
  HOOK,
  IMPORT,
  LEGAL,
  project,
  toolWith,
  underlined,
  verdicts,
} from "./project.js";

const UNDECLARED = `\nexport class Other extends BaseTool { ${HOOK} }`;

test.each([
  ["state = { currency: 'EUR' }; execute() { this.state = { ...this.state, n: 1 }; }"],
  ["state = { currency: 'EUR' }; execute() { this.state = Object.assign({}, this.state); }"],
  ["state = {}; execute() { const { n, ...rest } = this.state; this.state = rest; }"],
  ["execute() { Object.assign(this, new T()); }"],
  ["get state() { return { ...this.state }; }"],
  ["a = { ...this.state }; state = { ...this.a };"],
])("state that is built from itself costs no finding: %s", (members) => {
  const { tools, diagnostics } = check(
    toolWith("return this.state.currency;", members) + UNDECLARED,
  );
  expect(tools).toHaveLength(2);
  expect(diagnostics.map(brief)).toEqual(["Other missing-declaration"]);
});

describe("an expression that is too deep to follow", () => {
  const chain = `this${".next()".repeat(20_000)};`;
  const text = (comment: string) =>
    toolWith(`${comment}\n${chain}\nreturn read("a");`, "next() { return this; }", FS) + UNDECLARED;

  test("costs one finding, at its place", () => {
    const { diagnostics } = check(text(""));
    expect(diagnostics.map((found) => `${brief(found)} ${found.line}`)).toEqual([
      "T unresolved 8",
      "T hook-io 9",
      "Other missing-declaration 12",
    ]);
  });

  test("can be suppressed there", () => {
    expect(verdicts(text("// inject-prompt-ignore unresolved"))).toEqual([
      "T hook-io",
      "Other missing-declaration",
    ]);
  });
});

describe("a helper that does not resolve is unresolved, at its call:", () => {
  test.each([
    ['import { load } from "./gone.js";', "load()"],
    ['import { load } from "@/lib/load";', "load()"],
    ['import { load } from "not-installed";', "load()"],
    ['import { load } from "./lib.js";', "load()"],
    ['import * as lib from "./gone.js";', "lib.notes.load()"],
    ['import { Notes } from "./gone.js"; const notes = new Notes();', "notes.all()"],
  ])("%s", (head, call) => {
    const text = toolWith(`return ${call};`, "", head);
    const { diagnostics } = check({ "t.ts": text, "lib.ts": "export const other = 1;" });
    expect(diagnostics).toMatchObject([{ code: "unresolved", severity: "warning" }]);
    expect(underlined(text, diagnostics[0]!)).toBe(call);
  });

  test("in an unbuilt sibling whose sources cannot be found", () => {
    const root = project({
      "lib/package.json": '{ "name": "lib", "main": "generated/main.js" }',
      "t.ts": toolWith("return load();", "", 'import { load } from "lib";'),
    });
    mkdirSync(join(root, "node_modules"));
    symlinkSync(join(root, "lib"), join(root, "node_modules/lib"));
    expect(new Checker().check(join(root, "t.ts")).diagnostics).toMatchObject([
      { code: "unresolved", message: expect.stringContaining("is not built") },
    ]);
  });
});

test.each([{ node: "./store.js" }, { node: "./store.js", default: "./browser.js" }, "./store.js"])(
  "a helper behind the import map entry %j is followed",
  (target) => {
    const files = {
      "package.json": JSON.stringify({ type: "module", imports: { "#store": target } }),
      "store.js": `${FS} export const load = () => read("a");`,
      "browser.js": 'export const load = () => "";',
      "t.ts": toolWith("return load();", "", 'import { load } from "#store";'),
    };
    expect(verdicts(files)).toEqual(["T hook-io"]);
  },
);

test.each(["Notes", "RAG", "S3", "SQL_TOOL", "工具"])(
  "a second file may declare the class %s",
  (name) => {
    const files = {
      "kit.ts": `${IMPORT}export const declare = InjectPrompt(${LEGAL});`,
      "tool.ts": `${IMPORT}export class ${name} extends BaseTool { ${HOOK} }`,
      "main.ts": `import { declare } from "./kit.js"; import { ${name} } from "./tool.js"; declare(${name});`,
    };
    expect(verdicts(files)).toEqual([]);
    const closed = {
      ...files,
      "kit.ts": files["kit.ts"].replace('"system_prompt"', '"purpose_prompt"'),
    };
    expect(verdicts(closed)).toEqual([`${name} invalid-desk-position`]);
  },
);

test("only a loop in another file may declare a class that it never names", () => {
  const beside = (code: string) =>
    verdicts({
      "t.ts": IMPORT + UNDECLARED,
      "other.ts": `${IMPORT}const all = Object.values(load()); ${code}`,
    });
  expect(beside(`InjectPrompt(${LEGAL})(load());`)).toContain("Other missing-declaration");
  expect(beside(`for (const C of all) InjectPrompt(${LEGAL})(C);`)).toContain("Other unresolved");
});
