import { describe, expect, test } from "@jest/globals";
import { FS } from "./hooks.js";
import { check, CLOSED, type Files, HOOK, LEGAL, underlined } from "./project.js";

const OURS = 'import { defineTool } from "inject-prompt";\n';
const tool = (members: string, head = "") =>
  `${OURS}${head}\nexport const t = defineTool({ name: "t", ${members} });`;
const hooked = (body: string, head = "") =>
  tool(`position: ${LEGAL}, formatPrompt(ctx) { ${body} }`, head);

/** Each finding as its code and the text that it underlines. */
function found(given: Files | string) {
  const files = typeof given === "string" ? { "tool.ts": given } : given;
  return check(files).diagnostics.map((diagnostic) => {
    const name = Object.keys(files).find((file) => diagnostic.file.endsWith(`/${file}`))!;
    return `${diagnostic.code} ${underlined(String(files[name]), diagnostic)}`;
  });
}

describe("defineTool is recognized through", () => {
  const call = (callee: string) => `${callee}({ name: "t", position: ${CLOSED}, ${HOOK} });`;
  test.each<[string, Files]>([
    [
      "a renamed import",
      { "t.ts": `import { defineTool as d } from "inject-prompt"; ${call("d")}` },
    ],
    ["a namespace", { "t.ts": `import * as ip from "inject-prompt"; ${call("ip.defineTool")}` }],
    ["require", { "t.cjs": `const { defineTool: d } = require("inject-prompt"); ${call("d")}` }],
    ["an alias", { "t.ts": `${OURS}const d = defineTool; ${call("d")}` }],
    [
      "a renaming barrel",
      {
        "kit.ts": 'export { defineTool as tool } from "inject-prompt";',
        "index.ts": 'export * from "./kit.js";',
        "t.ts": `import { tool } from "./index.js"; ${call("tool")}`,
      },
    ],
    [
      "a star",
      {
        "kit.ts": 'export * from "inject-prompt";',
        "t.ts": `import { defineTool } from "./kit.js"; ${call("defineTool")}`,
      },
    ],
    [
      "an installed package",
      {
        "node_modules/kit/package.json":
          '{ "types": "i.d.ts", "dependencies": { "inject-prompt": "1" } }',
        "node_modules/kit/i.d.ts": 'export { defineTool as tool } from "inject-prompt";',
        "t.ts": `import { tool } from "kit"; ${call("tool")}`,
      },
    ],
    [
      "a wrapper",
      {
        "kit.ts": `${OURS}export const tool = (options) => defineTool({ description: "", ...options });`,
        "t.ts": `import { tool } from "./kit.js"; ${call("tool")}`,
      },
    ],
    [
      "a function around it",
      {
        "t.ts": `${OURS}export function make() { return [${call("defineTool").slice(0, -1)}]; } make();`,
      },
    ],
    ["a method around it", { "t.ts": `${OURS}class Kit { all() { ${call("defineTool")} } }` }],
  ])("%s", (_, files) => {
    expect(found(files)).toEqual(['invalid-desk-position "purpose_prompt"']);
  });
});

test.each([
  [
    'import { defineTool } from "./other.js";',
    { "other.ts": "export const defineTool = (x) => x;" },
  ],
  [
    'import { defineTool } from "other";',
    { "node_modules/other/index.d.ts": "export function defineTool(x);" },
  ],
])("another framework's defineTool is left alone: %s", (head, files) => {
  const { tools, diagnostics } = check({ ...files, "t.ts": `${head} defineTool({ ${HOOK} });` });
  expect([tools, diagnostics]).toEqual([[], []]);
});

test.each([
  [tool(HOOK), "missing-declaration formatPrompt"],
  [tool('formatPrompt: () => ""'), "missing-declaration formatPrompt"],
  [
    tool("formatPrompt: once(hook)", 'import { once } from "node:events";'),
    "missing-declaration formatPrompt",
  ],
  [tool(`position: undefined, ${HOOK}`), "missing-declaration formatPrompt"],
  [tool(`position: ${LEGAL}`), "missing-hook position"],
  [tool(`position: ${LEGAL}, formatPrompt: async () => ""`), "async-hook formatPrompt"],
  [tool(`position: ${LEGAL}, get formatPrompt() { return hook; }`), "field-hook formatPrompt"],
  [tool(`position: { chat: null, desk: null }, ${HOOK}`), "no-position { chat: null, desk: null }"],
  [tool(`position: { chat: null }, ${HOOK}`), "invalid-desk-position { chat: null }"],
  [tool(`position: "system_prompt", ${HOOK}`), 'invalid-chat-position "system_prompt"'],
  [tool(`position: AT, ${HOOK}`, `const AT = ${CLOSED};`), "invalid-desk-position AT"],
  [tool("invoke() {}"), "final-override invoke"],
  [tool(`untrusted: true, position: ${LEGAL}, ${HOOK}`), 'untrusted-in-system "system_msg_prompt"'],
  [tool(`position: JSON.parse(text), ${HOOK}`), "unresolved JSON.parse(text)"],
  [
    tool(`position: ${LEGAL}, formatPrompt: hook`, 'import { hook } from "./gone.js";'),
    "unresolved formatPrompt",
  ],
  [`import { tool } from "@/kit"; tool({ position: ${LEGAL}, ${HOOK} });`, "unresolved tool"],
  [`${OURS}load().map(defineTool);`, "unresolved map"],
  [`${OURS}load().map((spec) => defineTool(spec));`, "unresolved map"],
  [
    `${OURS}[{ name: "a" }, { name: "b", ${HOOK} }].map(defineTool);`,
    "missing-declaration formatPrompt",
  ],
  [
    `${OURS}for (const s of [{ name: "a" }, { ${HOOK} }]) defineTool(s);`,
    "missing-declaration defineTool",
  ],
])("a wrong definition is reported at its cause (%#)", (text, finding) => {
  expect(found(text)).toEqual([finding]);
});

test.each([
  tool("execute() {}"),
  tool(`position: ${LEGAL}, formatPrompt: () => ""`),
  tool(`untrusted: true, position: { chat: "after_input_msg_prompt", desk: null }, ${HOOK}`),
  tool(`untrusted: isWeb(), position: ${LEGAL}, ${HOOK}`),
  tool(`...(on() && { position: ${LEGAL}, ${HOOK} })`),
  tool(`...base, ${HOOK}`, `const base = { position: ${LEGAL} };`),
  `${OURS}export const make = (options) => defineTool(options);`,
  `${OURS}export const make = (position) => defineTool({ name: "t", position, ${HOOK} });`,
  `${OURS}load().map(({ name, text }) => defineTool({ name, position: ${LEGAL}, formatPrompt: () => text }));`,
])("a legal definition passes (%#)", (text) => {
  expect(found(text)).toEqual([]);
});

describe("a factory", () => {
  const kit = `${OURS}export function make(name, desk, text = () => "") {
    const tool = defineTool({ name, position: { chat: null, desk }, formatPrompt: () => text() });
    return { tool };
  }`;
  const calling = (args: string) => ({
    "kit.ts": kit,
    "index.ts": 'export { make } from "./kit.js";',
    "t.ts": `${FS} import { make } from "./index.js"; export const all = [make(${args})];`,
  });

  test("is judged at each call, even in a file that has none of our names", () => {
    expect(found(calling('"a", "system_prompt"'))).toEqual([]);
    expect(found(calling('"a", "purpose_prompt"'))).toEqual([
      'invalid-desk-position "purpose_prompt"',
    ]);
    expect(found(calling('"a", "system_prompt", () => read("a")'))).toEqual(['hook-io read("a")']);
    expect(found(calling('"a", process.env.DESK'))).toEqual(["unresolved make"]);
  });

  test("answers for its own faults once, however often it is called", () => {
    const files = {
      "kit.ts": `${OURS}${FS} export const make = (name) => defineTool({ name, formatPrompt: () => read("a") });`,
      "t.ts":
        'import { make } from "./kit.js"; export const again = () => make("a"); again(); make("b");',
    };
    expect(found(files)).toEqual(["missing-declaration formatPrompt", 'hook-io read("a")']);
  });

  test("that returns a factory is reported once", () => {
    const text = `${OURS}const at = (desk) => (own) => defineTool({ ...own, position: { chat: null, desk } });
      const closed = at("purpose_prompt"); closed({ ${HOOK} }); closed({ ${HOOK} });`;
    expect(found(text)).toEqual(['invalid-desk-position "purpose_prompt"']);
  });

  test("is checked although a caller may override its members", () => {
    const text = `${OURS}${FS} export const make = (more) => defineTool({ position: ${LEGAL}, formatPrompt: () => read("a"), ...more });`;
    expect(found(text)).toEqual(['hook-io read("a")']);
  });

  test("is listed, with each call that gives it a name or a position", () => {
    expect(check(calling('"a", "system_prompt"')).tools).toMatchObject([
      { className: "defineTool(…)", name: null, position: "unknown" },
      { className: 'defineTool("a")', name: "a", position: { chat: null, desk: "system_prompt" } },
    ]);
    const plain = `${OURS}const make = () => defineTool({ name: "a" }); make(); make();`;
    expect(check(plain).tools).toMatchObject([{ name: "a", position: null }]);
  });
});

describe("a defined hook", () => {
  const inFactory = (body: string) =>
    `${OURS}${FS} export function make(store) { let calls = 0; const seen = []; const bump = () => calls++;
      return defineTool({ position: ${LEGAL}, execute() { seen.push(1); }, formatPrompt: (ctx) => { ${body} } }); }`;

  test.each([
    [inFactory('return read("a");'), 'hook-io read("a")'],
    [inFactory("return Date.now();"), "hook-impure Date.now()"],
    [inFactory("calls += 1;"), "hook-impure calls += 1"],
    [inFactory("bump();"), "hook-impure bump()"],
    [inFactory("return seen.sort();"), "hook-impure seen.sort()"],
    [inFactory("const { items } = store; items.pop();"), "hook-impure items.pop()"],
    [hooked("this.calls++;"), "hook-impure this.calls++"],
    [hooked("calls++;", "let calls = 0;"), "hook-impure calls++"],
    [
      tool(`position: ${LEGAL}, load() { fetch(url); }, formatPrompt() { this.load(); }`),
      "hook-io this.load()",
    ],
    [
      tool(`position: ${LEGAL}, formatPrompt`, "function formatPrompt() { fetch(url); }"),
      "hook-io fetch(url)",
    ],
  ])("has its effects reported (%#)", (text, finding) => {
    expect(found(text)).toEqual([finding]);
  });

  test.each([
    "return [...seen].sort().join() + calls + ctx.now;",
    "let calls = 0; calls++; const seen = []; seen.push(1);",
    "let text = ''; for (const item of seen) text += item; seen.forEach((item) => { text += item; });",
  ])("may read its closure, and change what it made: %s", (body) => {
    expect(found(inFactory(body))).toEqual([]);
  });

  test("from another file is reported at its name", () => {
    const files = {
      "hook.ts": "export const hook = () => fetch(url);",
      "t.ts": tool(`position: ${LEGAL}, formatPrompt: hook`, 'import { hook } from "./hook.js";'),
    };
    expect(found(files)).toEqual(["hook-io formatPrompt"]);
  });

  test("can be suppressed above its line, its hook or its call", () => {
    const lines = [
      "defineTool({",
      `position: ${LEGAL},`,
      "formatPrompt: () => {",
      "fetch(url);",
      "} });",
    ];
    const ignoredAt = (index: number) =>
      found(OURS + lines.toSpliced(index, 0, "// inject-prompt-ignore hook-io").join("\n"));
    expect([0, 2, 3].flatMap(ignoredAt)).toEqual([]);
    expect(ignoredAt(1)).toEqual(["hook-io fetch(url)"]);
  });
});
