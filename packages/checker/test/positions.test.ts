import { expect, test } from "@jest/globals";
import { check, type Files, HOOK, IMPORT, verdicts } from "./project.js";

const declared = (setUp: string, argument: string) =>
  `${IMPORT}${setUp}\n@InjectPrompt(${argument}) class T extends BaseTool { ${HOOK} }`;

test.each<[string, string, string, Files?]>([
  ["a constant object", `const at = { chat: null, desk: "NAME" } as const;`, "at"],
  [
    "satisfies and freeze",
    `const at = Object.freeze({ chat: null, desk: "NAME" } satisfies P);`,
    "at!",
  ],
  ["shorthand", `const chat = null, desk = "NAME";`, "{ chat, desk }"],
  ["quoted and computed keys", `const key = "desk";`, `{ "chat": null, [key]: <const>"NAME" }`],
  [
    "a spread, overridden",
    `const usual = { chat: null, desk: "no" };`,
    `{ ...usual, desk: "NAME" }`,
  ],
  ["a spread, overriding", `const last = { desk: "NAME" };`, `{ chat: null, desk: "no", ...last }`],
  [
    "Object.assign",
    `const usual = { chat: null, desk: "no" };`,
    `Object.assign({}, usual, { desk: "NAME" })`,
  ],
  ["a template", `const name = "NAME";`, '{ chat: null, desk: `${name}` + "" }'],
  ["an enum", `const enum At { A = "NAME", B = A }`, "{ chat: null, desk: At.B }"],
  [
    "a static field",
    `class At { static readonly desk = "NAME"; }`,
    "{ chat: null, desk: At.desk }",
  ],
  ["a getter", "", `{ chat: null, get desk() { return "NAME"; } }`],
  ["a table", `const table = { all: [{ chat: null, desk: "NAME" }] };`, `table["all"][0]`],
  [
    "a function with a default",
    `function at(desk = "NAME") { return { chat: null, desk }; }`,
    "at()",
  ],
  [
    "rest arguments",
    `const at = (...all) => pick(...all), pick = (desk) => ({ chat: null, desk });`,
    `at("NAME")`,
  ],
  ["a rest element", `const { name, ...at } = { name: "t", chat: null, desk: "NAME" };`, "at"],
  [
    "a comparison",
    `const at = (key) => (key === "chat" ? null : "NAME");`,
    `{ chat: at("chat"), desk: at("desk") }`,
  ],
  [
    "an if",
    `function at(key) { if (key !== "desk") return null; return "NAME"; }`,
    `{ chat: at("chat"), desk: at("desk") }`,
  ],
  [
    "a switch",
    `function at(key) { switch (key) { case "chat": break; default: return "NAME"; } return null; }`,
    `{ chat: at("chat"), desk: at("desk") }`,
  ],
  ["a fallback", `const options = {};`, `{ chat: null, desk: options.desk ?? "NAME" }`],
  ["a let that is assigned once", `let desk; desk = "NAME";`, "{ chat: null, desk }"],
  [
    "an imported constant",
    `import { at } from "./at";`,
    "at",
    { "at.ts": `export const at = { chat: null, desk: "NAME" };` },
  ],
  [
    "JSON",
    `import at from "./at.json" with { type: "json" };`,
    "at",
    { "at.json": `{ "chat": null, "desk": "NAME" }` },
  ],
  [
    "a published constant",
    `import { at } from "kit";`,
    "at",
    {
      "node_modules/kit/index.d.ts": `export declare const at: Readonly<{ chat: null; desk: "NAME" }>;`,
    },
  ],
])("a position is read from %s", (_, setUp, argument, others = {}) => {
  const files = Object.entries({ ...others, "t.ts": declared(setUp, argument) });
  const named = (name: string) =>
    check(
      Object.fromEntries(files.map(([file, text]) => [file, String(text).replace("NAME", name)])),
    );
  expect(named("prefix_prompt").diagnostics).toMatchObject([{ code: "invalid-desk-position" }]);
  expect(named("system_prompt")).toMatchObject({
    diagnostics: [],
    tools: [{ position: { chat: null, desk: "system_prompt" } }],
  });
});

test.each([
  ["{ chat: null, desk: null }", ["no-position"]],
  [`{ desk: "system_prompt" }`, ["invalid-chat-position"]],
  [`{ chat: undefined, desk: 7 }`, ["invalid-chat-position", "invalid-desk-position"]],
  [`{ chat: ["system_msg_prompt"], desk: null }`, ["invalid-chat-position"]],
  [`"system_msg_prompt", "system_prompt"`, ["invalid-chat-position"]],
  ["", ["invalid-chat-position"]],
  [
    `{ chat: null, desk: process.env.X ? "system_prompt" : "prefix_prompt" }`,
    ["invalid-desk-position"],
  ],
  [`{ chat: null, desk: process.env.X ? "system_prompt" : "instruction_prompt" }`, []],
  [`{ chat: "system_msg_prompt", desk: null, ...(on ? { desk: "system_prompt" } : {}) }`, []],
  [
    `{ chat: "system_msg_prompt", desk: null, ...(on && { desk: "prefix_prompt" }) }`,
    ["invalid-desk-position"],
  ],
  ["{ chat: null, desk: process.env.DESK }", ["unresolved"]],
  [`{ chat: null, desk: "system_prompt", ...load() }`, ["unresolved"]],
  [`{ chat: pick(), desk: "prefix_prompt" }`, ["unresolved", "invalid-desk-position"]],
])("InjectPrompt(%s) gives %j", (argument, codes) => {
  expect(verdicts(declared("", argument))).toEqual(codes.map((code) => `T ${code}`));
});

test.each([
  `let at = { chat: null, desk: "no" }; at = other;`,
  `const at = { chat: null, desk: "no" }; at.desk = "system_prompt";`,
  `const at = back, back = at;`,
  `const loop = (n) => (n ? loop(n - 1) : loop(n - 2)); const at = loop(x);`,
])("what is not constant is unresolved, not guessed: %s", (setUp) => {
  expect(verdicts(declared(setUp, "at"))).toEqual(["T unresolved"]);
});

test("a bare decorator is told the right spelling", () => {
  const { diagnostics } = check(`${IMPORT}@InjectPrompt class T extends BaseTool { ${HOOK} }`);
  expect(diagnostics).toMatchObject([
    { code: "invalid-chat-position", message: expect.stringContaining("@InjectPrompt({ chat:") },
  ]);
});

test("a factory's position is judged at each call, under the name that the call gives", () => {
  const factory = `${IMPORT}export function make(at) { @InjectPrompt(at) class Made extends BaseTool { ${HOOK} } return Made; }`;
  const use = `import { make } from "./make";
    export const Good = make({ chat: null, desk: "system_prompt" });
    export const Bad = make({ chat: null, desk: "prefix_prompt" });`;
  expect(check({ "make.ts": factory, "use.ts": use }).diagnostics).toMatchObject([
    { className: "Bad", code: "invalid-desk-position", line: 3, column: 49 },
  ]);
});

test("a factory may leave declaring to its callers", () => {
  const make = `${IMPORT}export const make = () => class extends BaseTool { ${HOOK} };`;
  const use = `${IMPORT}import { make } from "./make"; const Good = make(), Bad = make();
    InjectPrompt({ chat: null, desk: "system_prompt" })(Good); new Good(); new Bad();`;
  expect(verdicts({ "make.ts": make, "use.ts": use })).toEqual(["Bad missing-declaration"]);
});

test("a class that a loop over its module may declare is unresolved, not undeclared", () => {
  const tools = `${IMPORT}export class Search extends BaseTool { ${HOOK} }`;
  const loop = `${IMPORT}import * as tools from "./tools.js";
    for (const each of Object.values(tools)) InjectPrompt({ chat: null, desk: "system_prompt" })(each);`;
  expect(verdicts({ "tools.js": tools, "index.js": loop })).toEqual([
    "Search unresolved",
    "null unresolved",
  ]);
});
