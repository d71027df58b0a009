import { describe, expect, test } from "@jest/globals";
import type { Suggestion } from "../src/index.js";
import { check, CLOSED, HOOK, IMPORT, LEGAL, underlined, verdicts } from "./project.js";

const tool = (position: string, members = HOOK) =>
  `${IMPORT}@InjectPrompt(${position})\nexport class T extends BaseTool {\n  ${members}\n}\n`;

function applied(text: string, { edits }: Suggestion) {
  return [...edits]
    .sort((a, b) => b.start - a.start)
    .reduce(
      (result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end),
      text,
    );
}

/** The text after each suggestion of the file's one diagnostic. Each must leave nothing to report. */
function repairs(text: string, file = "t.ts") {
  const { diagnostics } = check({ [file]: text });
  expect(diagnostics).toHaveLength(1);
  const results = diagnostics[0]!.suggestions.map((suggestion) => applied(text, suggestion));
  for (const result of results) expect(verdicts({ [file]: result })).toEqual([]);
  return results;
}

test.each([
  [tool(CLOSED), `"purpose_prompt"`],
  [tool("{ chat: null, desk: null }"), "{ chat: null, desk: null }"],
  [`const at = ${CLOSED};\n${tool("at")}`, "at"],
  [tool(LEGAL, ""), "T"],
  [tool(LEGAL, `async ${HOOK}`), "formatPrompt"],
  [tool(LEGAL, `${HOOK} invoke() {}`), "invoke"],
  [`${IMPORT}export default class extends BaseTool { ${HOOK} }`, "class"],
  [`${IMPORT}@InjectPrompt(${LEGAL}) class T {}`, `@InjectPrompt(${LEGAL})`],
])("a finding points at its cause (%#)", (text, cause) => {
  expect(check(text).diagnostics.map((found) => underlined(text, found))).toEqual([cause]);
});

describe("a suggestion", () => {
  test("respells a near miss where it is written, in its own quotes", () => {
    const text = `const desk = 'system_promt';\n${tool("{ chat: null, desk }")}`;
    expect(repairs(text)).toEqual([text.replace("promt'", "prompt'")]);
  });

  test("is not made for a closed position, or for a literal in another file", () => {
    expect(repairs(tool(CLOSED))).toEqual([]);
    const files = {
      "at.ts": `export const desk = "system_promt";`,
      "t.ts": `import { desk } from "./at";${tool("{ chat: null, desk }")}`,
    };
    expect(check(files).diagnostics).toMatchObject([{ suggestions: [] }]);
  });

  test("offers every value for a missing key", () => {
    const results = repairs(tool(`{\n  chat: "system_msg_prompt",\n}`));
    expect(results).toHaveLength(5);
    expect(results.at(-1)).toBe(tool(`{\n  chat: "system_msg_prompt",\n  desk: null,\n}`));
    expect(repairs(tool(`{ desk: "system_prompt" }`))[0]).toBe(tool(LEGAL));
  });

  test("adds the decorator and its import", () => {
    const text = tool(LEGAL).replace(", InjectPrompt", "").replace(/@.*\n/, "");
    expect(repairs(text)).toEqual([tool(LEGAL)]);
  });

  test.each([
    [
      "t.ts",
      `import { BaseTool, InjectPrompt as I } from "inject-prompt";\r\n  class T extends BaseTool { ${HOOK} }`,
      `@I(${LEGAL})\r\n  class`,
    ],
    [
      "t.ts",
      `import * as ip from "inject-prompt"; const T = class extends ip.BaseTool { ${HOOK} };`,
      `= ip.InjectPrompt(${LEGAL})(class`,
    ],
    [
      "t.cjs",
      `const { BaseTool } = require("inject-prompt");\nclass T extends BaseTool { ${HOOK} }`,
      `}\nInjectPrompt(${LEGAL})(T);`,
    ],
    [
      "t.cjs",
      `"use strict";\nclass T extends require("inject-prompt").BaseTool { ${HOOK} }`,
      `strict";\nconst { InjectPrompt } = require`,
    ],
  ])("declares a class in the way that its file can (%#)", (file, text, spelling) => {
    expect(repairs(text, file)).toEqual([expect.stringContaining(spelling)]);
  });

  test.each([
    [
      "override readonly formatPrompt = (ctx: C): string => ctx.inputText;",
      "override formatPrompt(ctx: C): string {\n    return ctx.inputText;\n  }",
    ],
    [`formatPrompt = function () { return ""; };`, `formatPrompt() { return ""; }`],
  ])("turns a field into a method: %s", (field, method) => {
    expect(repairs(tool(LEGAL, field))).toEqual([tool(LEGAL, method)]);
  });
});

describe("an ignore comment", () => {
  const text = tool(CLOSED, "formatPrompt() {\n    Date.now();\n    fetch(url);\n  }");
  const above = (line: string, comment: string) =>
    verdicts(text.replace(line, `${comment}\n${line}`)).map((verdict) => verdict.slice(2));

  test.each([
    [
      "    Date.now",
      "// inject-prompt-ignore hook-impure -- not hook-io",
      ["invalid-desk-position", "hook-io"],
    ],
    [
      "    Date.now",
      "// inject-prompt-ignore hook-io",
      ["invalid-desk-position", "hook-impure", "hook-io"],
    ],
    [
      "    Date.now",
      "// inject-prompt-ignore",
      ["invalid-desk-position", "hook-impure", "hook-io"],
    ],
    [
      "  formatPrompt",
      "/* inject-prompt-ignore hook-io, hook-impure */",
      ["invalid-desk-position"],
    ],
    [
      "@Inject",
      "// inject-prompt-ignore invalid-desk-position,hook-io\r\n// eslint-disable-next-line x",
      ["hook-impure"],
    ],
    ["export class", "// inject-prompt-ignore invalid-desk-position", ["hook-impure", "hook-io"]],
  ])("above %j, %j leaves %j", (line, comment, left) => {
    expect(above(line, comment)).toEqual(left);
  });
});

describe("help in the editor", () => {
  const OURS = 'import { defineTool } from "inject-prompt";\n';

  test.each([
    tool(LEGAL, HOOK.replace("Prompt", "Promt")),
    `${OURS}defineTool({ position: ${LEGAL}, formatPromt: () => "" });`,
  ])("names the hook that a near miss meant (%#)", (text) => {
    expect(check(text).diagnostics[0]?.message).toContain('Did you mean "formatPrompt"?');
    expect(repairs(text)).toEqual([text.replace("formatPromt", "formatPrompt")]);
  });

  test.each([
    ["(ctx) { return `${Date.now()}`; }", "(ctx) { return `${ctx.now}`; }"],
    ["(c) { return new Date().toJSON(); }", "(c) { return new Date(c.now).toJSON(); }"],
    ["({ step }) { return `${Date.now()}`; }", "({ now, step }) { return `${now}`; }"],
    ["() { return `${Date.now()}`; }", "(ctx: PromptContext) { return `${ctx.now}`; }"],
  ])("replaces the clock in %s", (before, after) => {
    expect(repairs(tool(LEGAL, `formatPrompt${before}`))).toEqual([
      expect.stringContaining(`formatPrompt${after}`),
    ]);
  });

  test("gives a defined tool a position, and its hook the context", () => {
    expect(repairs(`${OURS}defineTool({ ${HOOK} });`)).toEqual([
      `${OURS}defineTool({ position: ${LEGAL}, ${HOOK} });`,
    ]);
    const timed = (hook: string) =>
      `${OURS}defineTool({ position: ${LEGAL}, formatPrompt: ${hook} });`;
    expect(repairs(timed("() => Date.now()"))).toEqual([timed("(ctx) => ctx.now")]);
  });

  test("offers an untrusted tool only positions outside the system prompt", () => {
    const members = `readonly untrusted = true; ${HOOK}`;
    expect(repairs(tool('{ chat: "system_msg_prompt", desk: null }', members))).toHaveLength(3);
    expect(repairs(`${IMPORT}export class T extends BaseTool { ${members} }`)).toHaveLength(1);
  });
});
