import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, jest, test } from "@jest/globals";
import { Linter } from "eslint";
import plugin from "inject-prompt/eslint-plugin";
import { Checker } from "../../packages/checker/src/index.js";
import { IMPORTS, RIGHT_TOOL, writeProject, WRONG_TOOL } from "../../packages/cli/test/project.js";
import { codesOf, lint, PARSER } from "./lint.js";

const UNDECLARED_BASE = `${IMPORTS}\nexport abstract class Tool extends BaseTool {}`;
const child = (from: string) =>
  `import { Tool } from "${from}";\nexport class Child extends Tool { formatPrompt() { return ""; } }`;
const aliasTo = (file: string) => JSON.stringify({ compilerOptions: { paths: { base: [file] } } });

describe("in a long-lived process", () => {
  test("the buffer is judged, not the saved file", () => {
    const cwd = writeProject({ "right.ts": RIGHT_TOOL, "wrong.ts": WRONG_TOOL });
    expect(codesOf(lint(WRONG_TOOL, { cwd, file: "right.ts" }))).toEqual(["invalid-desk-position"]);
    expect(lint(RIGHT_TOOL, { cwd, file: "wrong.ts" })).toEqual([]);
  });

  test("a discarded buffer leaves no trace in other files", () => {
    const cwd = writeProject({ "base.ts": RIGHT_TOOL });
    lint(UNDECLARED_BASE, { cwd, file: "base.ts" });
    expect(lint(child("./base.js"), { cwd })).toEqual([]);
  });

  test("a base that is created, changed and deleted is seen each time", () => {
    const cwd = writeProject({});
    const base = join(cwd, "base.ts");
    const codes = () => codesOf(lint(child("./base.js"), { cwd }));
    expect(codes()).toEqual(["unresolved"]);
    writeFileSync(base, RIGHT_TOOL);
    expect(codes()).toEqual([]);
    writeFileSync(base, UNDECLARED_BASE);
    expect(codes()).toEqual(["missing-declaration"]);
    rmSync(base);
    expect(codes()).toEqual(["unresolved"]);
  });

  test.each([
    ["tsconfig.json", {}],
    ["tsconfig.lint.json", { "inject-prompt": { project: "tsconfig.lint.json" } }],
  ])("a change to %s is seen", (name, settings) => {
    const cwd = writeProject({
      [name]: aliasTo("./a.ts"),
      "a.ts": RIGHT_TOOL,
      "b.ts": UNDECLARED_BASE,
    });
    const config = [plugin.configs.recommended, { settings }];
    expect(lint(child("base"), { cwd, config })).toEqual([]);
    writeFileSync(join(cwd, name), aliasTo("./b.ts"));
    expect(codesOf(lint(child("base"), { cwd, config }))).toEqual(["missing-declaration"]);
  });

  test("all the rules share one analysis of a file", () => {
    const check = jest.spyOn(Checker.prototype, "check");
    lint(WRONG_TOOL);
    expect(check).toHaveBeenCalledTimes(1);
    check.mockRestore();
  });
});

describe("the project setting", () => {
  test.each([
    ["nowhere.json", /nowhere\.json/],
    [true, /must be the path of one tsconfig/],
  ])("%j is refused with the reason", (project, reason) => {
    const config = [plugin.configs.recommended, { settings: { "inject-prompt": { project } } }];
    expect(() => lint(RIGHT_TOOL, { config })).toThrow(reason);
  });
});

describe("text that is not a source file", () => {
  const plainCall = `${IMPORTS}
    class Tool extends BaseTool { formatPrompt() { return ""; } }
    InjectPrompt({ chat: null, desk: null })(Tool);`;

  test("piped JavaScript is checked, with ESLint's own parser", () => {
    const messages = new Linter().verify(plainCall, plugin.configs.recommended);
    expect(codesOf(messages)).toEqual(["no-position"]);
  });

  test("a processor's block resolves imports beside its document", () => {
    const cwd = writeProject({ "base.ts": UNDECLARED_BASE });
    const processor: Linter.Processor = {
      preprocess: (text) => [{ text, filename: "block.ts" }],
      postprocess: (messages) => messages.flat(),
    };
    const config = [PARSER, plugin.configs.recommended, { files: ["*.md"], processor }];
    const messages = new Linter({ cwd }).verify(child("./base.js"), config, {
      filename: "notes.md",
      filterCodeBlock: () => true,
    });
    expect(codesOf(messages)).toEqual(["missing-declaration"]);
  });

  test("a file in another language is left alone", () => {
    const config = [plugin.configs.recommended, { files: ["*.vue"] }];
    expect(lint(plainCall, { file: "app.vue", config })).toEqual([]);
  });
});
