import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "@jest/globals";
import { ts } from "ts-morph";
import { Checker } from "../src/index.js";
import {
  brief,
  check,
  CLOSED,
  type Files,
  HOOK,
  IMPORT,
  LEGAL,
  project,
  verdicts,
} from "./project.js";
import { SPELLINGS, tool } from "./spellings.js";

const at = (position: string, files: Files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name, String(text).replace("POSITION", position)]),
  );

describe.each(Object.entries(SPELLINGS))("through %s", (_, files) => {
  test("a closed position is an error", () => {
    expect(verdicts(at(CLOSED, files))).toEqual(["T invalid-desk-position"]);
  });

  test("a legal declaration is read, and not reported", () => {
    const { tools, diagnostics } = check(at(LEGAL, files));
    expect(diagnostics).toEqual([]);
    expect(tools).toMatchObject([
      { className: "T", position: { chat: "system_msg_prompt", desk: "system_prompt" } },
    ]);
  });
});

test.each<[string, Files]>([
  [
    "a local file",
    {
      "lib.ts": "export class BaseTool {} export const InjectPrompt = () => () => {};",
      "t.ts": `import { BaseTool, InjectPrompt } from "./lib";${tool("InjectPrompt", "BaseTool")}`,
    },
  ],
  [
    "an installed package",
    {
      "node_modules/other/index.d.ts": "export declare const BaseTool: new () => object;",
      "t.ts": `import { BaseTool, InjectPrompt } from "other";${tool("InjectPrompt", "BaseTool")}`,
    },
  ],
  [
    "a package that is not installed",
    {
      "t.ts": `import { BaseTool, InjectPrompt } from "other";${tool("InjectPrompt", "BaseTool")}`,
    },
  ],
  [
    "a local that shadows our import",
    {
      "t.ts": `${IMPORT}function f() { class BaseTool {} const InjectPrompt = () => () => {};${tool("InjectPrompt", "BaseTool")} }`,
    },
  ],
  ["a global", { "t.ts": tool("InjectPrompt", "BaseTool") }],
])("somebody else's BaseTool and InjectPrompt, from %s, are left alone", (_, files) => {
  expect(check(at(CLOSED, files))).toEqual({ tools: [], diagnostics: [] });
});

describe("a base that cannot be followed", () => {
  const broken = (body: string) => ({
    "tsconfig.json": `{ "compilerOptions": { "paths": { "@tools/*": ["./moved/*"] } } }`,
    "t.ts": `import { Base } from "@tools/base";\nexport class T extends Base { ${body} }`,
  });

  test("is unresolved under a hook, naming the import", () => {
    expect(check(broken(HOOK)).diagnostics).toMatchObject([
      {
        code: "unresolved",
        severity: "warning",
        line: 2,
        column: 24,
        message: expect.stringMatching(/"@tools\/base".*"paths"/),
      },
    ]);
  });

  test("is not reported for a class that shows no sign of being a tool", () => {
    expect(verdicts(broken("run() {}"))).toEqual([]);
  });

  test("makes no error of what only a tool must not do", () => {
    expect(verdicts(broken("async formatPrompt() { await fetch(url); } invoke() {}"))).toEqual([
      "T unresolved",
    ]);
  });

  test("may be ours under our decorator, although it is named like another framework's", () => {
    const text = `import { InjectPrompt } from "inject-prompt"; import { BaseTool } from "absent";`;
    expect(
      verdicts(`${text} @InjectPrompt(${LEGAL}) class T extends BaseTool { ${HOOK} }`),
    ).toEqual(["T unresolved"]);
  });

  test("does not hide a closed position", () => {
    const text = `${IMPORT}import { Base } from "./gone";\n@InjectPrompt(${CLOSED}) class T extends Base {}`;
    expect(verdicts(text)).toEqual(["T invalid-desk-position", "T unresolved"]);
  });
});

test("a decorator that cannot be followed makes the declaration unresolved, not missing", () => {
  const text = (from: string) =>
    `${IMPORT}import { Mark } from "${from}";\n@Mark() class T extends BaseTool { ${HOOK} }`;
  const di = { "node_modules/di/index.d.ts": "export declare function Mark(): ClassDecorator;" };
  expect(verdicts(text("./gone"))).toEqual(["T unresolved"]);
  expect(verdicts({ ...di, "t.ts": text("di") })).toEqual(["T missing-declaration"]);
});

test.each([
  ["not built", {}],
  ["left to a bundler", { "kit/tsconfig.json": `{ "compilerOptions": { "noEmit": true } }` }],
  [
    "built from older sources",
    { "kit/dist/index.d.ts": `${IMPORT}export declare class Base extends BaseTool {}` },
  ],
])("a workspace that is %s is read from its sources", (_, built) => {
  const root = project({
    "kit/package.json": `{ "name": "kit", "exports": { ".": { "types": "./dist/index.d.ts" } } }`,
    "kit/tsconfig.json": `{ "compilerOptions": { "composite": true, "rootDir": "src", "outDir": "dist" } }`,
    "kit/src/index.ts": `${IMPORT}export abstract class Base extends BaseTool { ${HOOK} }`,
    "app/t.ts": `import { Base } from "kit"; export class T extends Base {}`,
    "node_modules/.keep": "",
    ...built,
  });
  symlinkSync(join(root, "kit"), join(root, "node_modules/kit"), "junction");
  expect(new Checker().check(join(root, "app/t.ts")).diagnostics.map(brief)).toEqual([
    "T missing-declaration",
  ]);
});

test("LangChain's classes, which have a formatPrompt and an invoke of their own, are left alone", () => {
  const file = fileURLToPath(new URL("unsaved.ts", import.meta.url));
  const text = `import { BaseChatPromptTemplate } from "@langchain/core/prompts";
    import { StructuredTool as BaseTool } from "@langchain/core/tools";
    class A extends BaseChatPromptTemplate { async formatPrompt() {} }
    class B extends BaseTool { invoke() {} ${HOOK} }`;
  expect(new Checker().check(file, text)).toEqual({ tools: [], diagnostics: [] });
});

test.each([
  [true, "T invalid-desk-position"],
  [false, "null unresolved"],
])("tsc's output with experimentalDecorators: %s gives %s", (experimentalDecorators, verdict) => {
  const { outputText } = ts.transpileModule(
    `${IMPORT}@InjectPrompt(${CLOSED}) class T extends BaseTool { ${HOOK} }`,
    {
      compilerOptions: { target: ts.ScriptTarget.ES2022, experimentalDecorators },
    },
  );
  expect(verdicts({ "t.js": outputText })).toEqual([verdict]);
});
