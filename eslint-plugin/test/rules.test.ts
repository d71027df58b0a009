import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { Linter } from "eslint";
import plugin from "inject-prompt/eslint-plugin";
import {
  IMPORTS,
  IMPURE_TOOL,
  LEGAL,
  toolSource,
  WRONG_TOOL,
} from "../../packages/cli/test/project.js";
import { codesOf, lint, PARSER } from "./lint.js";

const UNDECLARED = toolSource().replace(`@InjectPrompt(${LEGAL})\n`, "");
const IO_TOOL = toolSource({ hook: 'formatPrompt() { fetch("/notes"); return ""; }' });
const UNKNOWN_TOOL = toolSource({ position: "JSON.parse(process.argv[2])" });

const ENCODINGS: [string, (text: string) => string][] = [
  ["plain text", (text) => text],
  ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["non-Latin text", (text) => `// 工具\u2028${text.replace(/^(?=.)/gm, "/* 😀 */ ")}`],
];

describe.each(ENCODINGS)("in %s", (_, encode) => {
  test.each([
    ["invalid-desk-position", '"purpose_prompt"', WRONG_TOOL],
    ["missing-declaration", "Tool", UNDECLARED],
    ["hook-io", 'fetch("/notes")', IO_TOOL],
    ["hook-impure", "Math.random()", IMPURE_TOOL],
  ])("%s marks exactly %s", (code, marked, source) => {
    const text = encode(source);
    const lines = text.replace("\uFEFF", "").split(/\r?\n|\u2028/);
    expect(
      lint(text).map(({ messageId, line, column, endColumn = 0 }) => [
        messageId,
        lines[line - 1]?.slice(column - 1, endColumn - 1),
      ]),
    ).toEqual([[code, marked]]);
  });

  test.each([
    [
      "a near miss",
      toolSource({ position: '{ chat: "system_message_prompt", desk: null }' }),
      '{ chat: "system_msg_prompt", desk: null }',
    ],
    [
      "a missing key",
      toolSource({ position: '{ chat: "system_msg_prompt" }' }),
      '{ chat: "system_msg_prompt", desk: null }',
    ],
    ["a missing decorator", UNDECLARED, '@InjectPrompt({ chat: "system_msg_prompt"'],
    ["a missing decorator and import", UNDECLARED.replace(", InjectPrompt", ""), IMPORTS],
    ["a field hook", toolSource({ hook: 'formatPrompt = () => "text";' }), "formatPrompt() {"],
  ])("every suggestion for %s repairs it, and --fix chooses none", (_, source, expected) => {
    const text = encode(source);
    const body = text.replace("\uFEFF", "");
    const repairs = lint(text)
      .flatMap(({ suggestions = [] }) => suggestions)
      .map(({ fix }) => body.slice(0, fix.range[0]) + fix.text + body.slice(fix.range[1]));
    expect(repairs).toContainEqual(expect.stringContaining(expected));
    expect(repairs.flatMap((repaired) => lint(repaired))).toEqual([]);
    const config = [PARSER, plugin.configs.recommended];
    expect(new Linter().verifyAndFix(text, config, "tool.ts").fixed).toBe(false);
  });
});

describe("severity", () => {
  test.each([
    ["inject-prompt/valid-position", 2, WRONG_TOOL],
    ["inject-prompt/consistent-declaration", 2, UNDECLARED],
    ["inject-prompt/pure-format-prompt", 2, IO_TOOL],
    ["inject-prompt-warn/consistent-declaration", 1, UNKNOWN_TOOL],
    ["inject-prompt-warn/pure-format-prompt", 1, IMPURE_TOOL],
  ])("the preset reports once through %s, at level %i", (ruleId, severity, source) => {
    expect(lint(source)).toMatchObject([{ ruleId, severity }]);
  });

  test("a rule that is turned on alone reports all of its own codes, and no others", () => {
    const hook = 'formatPrompt() { fetch("/notes"); return `${Date.now()}`; }';
    const source = toolSource({ hook, position: "{ chat: null, desk: null }" });
    const config: Linter.Config[] = [
      {
        plugins: { "inject-prompt": plugin },
        rules: { "inject-prompt/pure-format-prompt": "error" },
      },
    ];
    expect(codesOf(lint(source, { config }))).toEqual(["hook-io", "hook-impure"]);
  });
});

describe("suppression", () => {
  test.each([
    "inject-prompt-ignore invalid-desk-position -- a test",
    "eslint-disable-next-line inject-prompt/valid-position",
  ])("// %s hides the finding", (comment) => {
    expect(lint(WRONG_TOOL.replace("@Inject", `// ${comment}\n@Inject`))).toEqual([]);
  });
});

test.each(Object.entries(plugin.rules))("%s links to its own page", (name, rule) => {
  const page = readFileSync(new URL(rule.meta?.docs?.url ?? ""), "utf8");
  expect(page).toMatch(new RegExp(`^# inject-prompt/${name}\n`));
});

describe("the setting types", () => {
  const source = `${toolSource({ hook: "all: Notes[] = []; formatPrompt() { return this.all[0].load(); }" })}
    class Notes { load() { fetch("/notes"); return ""; } }`;
  const codesWith = (types: unknown) =>
    codesOf(
      lint(source, {
        config: [plugin.configs.recommended, { settings: { "inject-prompt": { types } } }],
      }),
    );

  test("follows a service that only the type checker can name", () => {
    expect(codesWith(false)).toEqual([]);
    expect(codesWith(true)).toEqual(["hook-io"]);
  });

  test("must be a boolean", () => {
    expect(() => codesWith("yes")).toThrow("types must be true or false");
  });
});

test("a value that looks like one of ESLint's placeholders stays text", () => {
  const [finding] = lint(toolSource({ position: '{ chat: "{{message}} $&", desk: null }' }));
  expect(finding?.message).toContain('declares chat: "{{message}} $&", which');
});
