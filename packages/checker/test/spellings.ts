// Ways to reach our decorator and base class. Each project declares the class T at POSITION.
import { type Files, HOOK, IMPORT } from "./project.js";

const OURS = `"inject-prompt"`;
export const tool = (decorator: string, base: string) =>
  `\n@${decorator}(POSITION) class T extends ${base} { ${HOOK} }`;
const plain = (decorator: string, base: string) =>
  `\nclass T extends ${base} { ${HOOK} }\n${decorator}(POSITION)(T);`;
const viaLib = (lib: string, name = "lib.ts"): Files => ({
  [name]: lib,
  "t.ts": `import { Inject, Base } from "./lib.js";${tool("Inject", "Base")}`,
});
const composed = (body: string): Files => ({
  "t.ts": `${IMPORT}const compose = (...all) => (target) => ${body}; const Tool = (at) => compose(log, ...[InjectPrompt(at)]);${tool("Tool", "BaseTool")}`,
});
const RENAME = `export { InjectPrompt as Inject, BaseTool as Base } from ${OURS};`;

export const SPELLINGS: Record<string, Files> = {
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
  "a stored decorator, in a loop of a file that never names us": {
    "lib.js": `${IMPORT}export const here = InjectPrompt(POSITION);`,
    "a.js": `${IMPORT}export class T extends BaseTool { ${HOOK} }`,
    "b.js": `import { here } from "./lib.js"; import { T } from "./a.js"; [T].forEach(here);`,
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
  "an npm: specifier": {
    "t.ts": `import * as ip from "npm:inject-prompt@^1.2";${tool("ip.InjectPrompt", "ip.BaseTool")}`,
  },
  "an npm alias": {
    "node_modules/ip/package.json": `{ "name": "inject-prompt", "main": "packages/core/src/index.js" }`,
    "node_modules/ip/packages/core/src/index.js": "",
    "t.ts": `import * as ip from "ip";${tool("ip.InjectPrompt", "ip.BaseTool")}`,
  },
  "an import's then": {
    "t.js": `import(${OURS}).then(({ InjectPrompt, BaseTool }) => {${plain("InjectPrompt", "BaseTool")} });`,
  },
  "Promise.all": {
    "t.mjs": `const [ip] = await Promise.all([import(${OURS}), import("zod")]);${plain("ip.InjectPrompt", "ip.BaseTool")}`,
  },
  "a test runner's loader": {
    "t.ts": `const ip = jest.requireActual(${OURS});${tool("ip.InjectPrompt", "ip.BaseTool")}`,
  },
  "an optional require": {
    "t.js": `let ip; try { ip = require(${OURS}); } catch { ip = null; }${plain("ip.InjectPrompt", "ip.BaseTool")}`,
  },
  "a parameter with our module's type": {
    "t.ts": `export function plugin(ip: typeof import(${OURS})) {${tool("ip.InjectPrompt", "ip.BaseTool")} }`,
  },
  "spread requires": {
    "other.js": "exports.other = 1;",
    "kit.js": `exports.Base = require(${OURS}).BaseTool;`,
    "lib.js": `module.exports = { ...require("./kit"), ...require(${OURS}), ...require("./other") };`,
    "t.js": `const lib = require("./lib");${plain("lib.InjectPrompt", "lib.Base")}`,
  },
  "exports beside a function": {
    "lib.js": `const ip = require(${OURS}); module.exports = (at) => ip.InjectPrompt(at); module.exports.Base = ip.BaseTool;`,
    "t.js": `const lib = require("./lib");${plain("lib", "lib.Base")}`,
  },
  "an object that is built in steps": viaLib(
    `const ip = require(${OURS}), kit = {}; kit.Inject = ip.InjectPrompt; kit.Base = ip.BaseTool; module.exports = kit;`,
    "lib.js",
  ),
  "the module's own exports": {
    "t.js": `const ip = require(${OURS}); exports.Base = ip.BaseTool;${plain("ip.InjectPrompt", "exports.Base")}`,
  },
  "a package that composes decorators": {
    "node_modules/di/index.d.ts": "export declare function applyDecorators(...all: any[]): any;",
    "t.ts": `${IMPORT}import { applyDecorators } from "di"; const Tool = (at) => applyDecorators(log, InjectPrompt(at));${tool("Tool", "BaseTool")}`,
  },
  "decorators composed in a loop": composed("{ for (const each of all) each(target); }"),
  "decorators composed with forEach": composed("all.forEach((each) => each.call(null, target))"),
  "decorators composed with reduce": composed(
    "all.reduceRight((last, each) => each(last) ?? last, target)",
  ),
};
