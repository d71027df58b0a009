import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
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

const OURS = `"inject-prompt"`;
const tool = (decorator: string, base: string) =>
  `\n@${decorator}(POSITION) class T extends ${base} { ${HOOK} }`;
const plain = (decorator: string, base: string) =>
  `\nclass T extends ${base} { ${HOOK} }\n${decorator}(POSITION)(T);`;
const viaLib = (lib: string, name = "lib.ts"): Files => ({
  [name]: lib,
  "t.ts": `import { Inject, Base } from "./lib.js";${tool("Inject", "Base")}`,
});
const RENAME = `export { InjectPrompt as Inject, BaseTool as Base } from ${OURS};`;

const SPELLINGS: Record<string, Files> = {
  "a renamed import": {
    "t.ts": `import { InjectPrompt as Inject, BaseTool as B } from ${OURS};${tool("Inject", "B")}`,
  },
  "a namespace import": {
    "t.ts": `import * as ip from ${OURS};${tool("ip.InjectPrompt", "ip.BaseTool")}`,
  },
  "a default import": {
    "t.mjs": `import ip from ${OURS};${plain("ip.InjectPrompt", `ip["BaseTool"]`)}`,
  },
  "import = require": {
    "t.cts": `import ip = require(${OURS}); import B = ip.BaseTool;${tool("ip.InjectPrompt", "B")}`,
  },
  "a dynamic import": {
    "t.mts": `const { InjectPrompt: I, BaseTool } = await import(${OURS});${tool("I", "BaseTool")}`,
  },
  "a destructured require": {
    "t.cjs": `const { InjectPrompt, BaseTool } = require(${OURS});${plain("InjectPrompt", "BaseTool")}`,
  },
  createRequire: {
    "t.mjs": `import { createRequire } from "node:module"; const load = createRequire(import.meta.url); const ip = load(${OURS});${plain("ip.InjectPrompt", "ip.BaseTool")}`,
  },
  "local aliases": {
    "t.ts": `${IMPORT}const kit = { I: InjectPrompt, BaseTool } as const; let { I } = kit; var [B] = [kit.BaseTool];${tool("I", "(B as typeof BaseTool)")}`,
  },
  JSX: { "t.tsx": `${IMPORT}const view = <b>it's</b>;${tool("InjectPrompt", "BaseTool")}` },
  "a renaming re-export": viaLib(RENAME),
  "exported constants": viaLib(
    `${IMPORT}export const Inject = InjectPrompt, { Base } = { Base: BaseTool };`,
  ),
  "an export list": viaLib(`${IMPORT}export { InjectPrompt as Inject, BaseTool as Base };`),
  "stars in a circle": {
    ...viaLib(`export * from "node:fs"; export * from "absent"; export * from "./a";`),
    "a/index.ts": `export * from "../lib"; export * from "../b.mjs";`,
    "b.mts": RENAME,
  },
  "a star of our module": {
    "lib.ts": `export * from ${OURS};`,
    "t.ts": `import * as lib from "./lib";${tool("lib.InjectPrompt", "lib.BaseTool")}`,
  },
  "a namespace re-export": {
    "lib.ts": `export * as ip from ${OURS};`,
    "t.ts": `import { ip } from "./lib.ts";${tool("ip.InjectPrompt", "ip.BaseTool")}`,
  },
  "default exports": {
    "a.ts": `${IMPORT}export default InjectPrompt;`,
    "b.ts": `export { BaseTool as default } from ${OURS};`,
    "t.ts": `import I from "./a"; import B from "./b";${tool("I", "B")}`,
  },
  "module.exports": viaLib(
    `const ip = require(${OURS}); module.exports = { Inject: ip.InjectPrompt }; module.exports.Base = ip.BaseTool;`,
    "lib.js",
  ),
  "module.exports of our module": {
    "lib.js": `module.exports = require(${OURS});`,
    "t.js": `const lib = require("./lib");${plain("lib.InjectPrompt", "lib.BaseTool")}`,
  },
  "compiled CommonJS": {
    "lib.js": `exports.Base = void 0; var ip = require(${OURS}); exports.Base = ip.BaseTool; Object.defineProperty(exports, "Inject", { enumerable: true, get: function () { return ip.InjectPrompt; } });`,
    "t.js": `const lib = __importStar(require("./lib")); let T = class T extends lib.Base { ${HOOK} }; exports.T = T = __decorate([(0, lib.Inject)(POSITION)], T);`,
  },
  "a TypeScript namespace": {
    "t.ts": `${IMPORT}namespace Kit.Tools { export const I = InjectPrompt; }${tool("Kit.Tools.I", "BaseTool")}`,
  },
  "a stored decorator": {
    "lib.ts": `${IMPORT}export const here = InjectPrompt(POSITION);`,
    "t.ts": `${IMPORT}import { here } from "./lib";\n@here class T extends BaseTool { ${HOOK} }`,
  },
  "a decorator factory": {
    "t.ts": `${IMPORT}const At = ({ chat, desk }) => InjectPrompt({ chat, desk });${tool("At", "BaseTool")}`,
  },
  "a wrapping decorator": {
    "t.ts": `${IMPORT}function Tool(at) { return (target, context) => { log(target); InjectPrompt(at)(target, context); }; }${tool("Tool", "BaseTool")}`,
  },
  "a call on a class expression": {
    "t.js": `${IMPORT}export const T = InjectPrompt(POSITION)(class extends BaseTool { ${HOOK} });`,
  },
  "a call in another file": {
    "a.js": `${IMPORT}export class T extends BaseTool { ${HOOK} }`,
    "b.js": `${IMPORT}import { T } from "./a.js"; InjectPrompt(POSITION)(T);`,
  },
  "a stored decorator called in another file": {
    "lib.js": `${IMPORT}export const here = InjectPrompt(POSITION);`,
    "a.js": `${IMPORT}export default class T extends BaseTool { ${HOOK} }`,
    "b.js": `import { here } from "./lib.js"; import Tool from "./a.js"; here(Tool);`,
  },
  "a loop": {
    "t.js": `${IMPORT}class T extends BaseTool { ${HOOK} } for (const each of [T]) InjectPrompt(POSITION)(each);`,
  },
  forEach: {
    "t.js": `${IMPORT}class T extends BaseTool { ${HOOK} } [T].forEach((each) => InjectPrompt(POSITION)(each));`,
  },
  "a static block": {
    "t.js": `${IMPORT}class T extends BaseTool { static { InjectPrompt(POSITION)(this); } ${HOOK} }`,
  },
  "a class in a function": {
    "t.ts": `${IMPORT}test("x", () => { if (on) {${tool("InjectPrompt", "BaseTool")} } });`,
  },
  "paths from an extended tsconfig with a BOM, comments and trailing commas": {
    "config/base.json": `\uFEFF{ // aliases\n "compilerOptions": { "paths": { "@lib/*": ["../lib/*"], }, }, }`,
    "tsconfig.json": `\uFEFF/* root */ { "extends": "./config/base.json", }`,
    "lib/kit.ts": RENAME,
    "src/t.ts": `import { Inject, Base } from "@lib/kit";${tool("Inject", "Base")}`,
  },
  "paths in a referenced tsconfig": {
    "tsconfig.json": `{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }`,
    "tsconfig.app.json": `{ "compilerOptions": { "baseUrl": "src" } }`,
    "src/kit.ts": RENAME,
    "src/t.ts": `import { Inject, Base } from "kit";${tool("Inject", "Base")}`,
  },
  "package.json imports": {
    "package.json": `{ "imports": { "#kit": "./kit.js" } }`,
    "kit.js": RENAME,
    "t.js": `import { Inject, Base } from "#kit";${plain("Inject", "Base")}`,
  },
  "an installed package that re-exports ours": {
    "node_modules/kit/index.d.ts": RENAME,
    "t.ts": `import { Inject, Base } from "kit";${tool("Inject", "Base")}`,
  },
};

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
  [
    "built from older sources",
    { "kit/dist/index.d.ts": `${IMPORT}export declare class Base extends BaseTool {}` },
  ],
])("a workspace that is %s is read from its sources", (_, built) => {
  const root = project({
    ...built,
    "kit/package.json": `{ "name": "kit", "exports": { ".": { "types": "./dist/index.d.ts" } } }`,
    "kit/tsconfig.json": `{ "compilerOptions": { "composite": true, "rootDir": "src", "outDir": "dist" } }`,
    "kit/src/index.ts": `${IMPORT}export abstract class Base extends BaseTool { ${HOOK} }`,
    "app/t.ts": `import { Base } from "kit"; export class T extends Base {}`,
    "node_modules/.keep": "",
  });
  symlinkSync(join(root, "kit"), join(root, "node_modules/kit"), "junction");
  expect(new Checker().check(join(root, "app/t.ts")).diagnostics.map(brief)).toEqual([
    "T missing-declaration",
  ]);
});
