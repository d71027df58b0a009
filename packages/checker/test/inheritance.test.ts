import { fileURLToPath } from "node:url";
import { describe, expect, test } from "@jest/globals";
import { Checker } from "../src/index.js";
import { check, CLOSED, HOOK, IMPORT, LEGAL, verdicts } from "./project.js";

const DECLARE = `@InjectPrompt(${LEGAL})`;
const CALL = `InjectPrompt(${LEGAL})`;

test.each<[string, string, string[]]>([
  ["a tool with no hook", "class T extends BaseTool {}", []],
  ["an undeclared hook", `class T extends BaseTool { ${HOOK} }`, ["T missing-declaration"]],
  [
    "an anonymous default export",
    `export default class extends BaseTool { ${HOOK} }`,
    ["default missing-declaration"],
  ],
  [
    "a declaration with no hook",
    `${DECLARE} class T extends BaseTool { static ${HOOK} }`,
    ["T missing-hook"],
  ],
  [
    "a hook that is only abstract",
    `${DECLARE} abstract class T extends BaseTool { abstract formatPrompt(): string; }`,
    ["T missing-hook"],
  ],
  [
    "a hook that is only a type",
    `class T extends BaseTool { declare formatPrompt: () => string; }`,
    [],
  ],
  [
    "an overloaded hook",
    `${DECLARE} class T extends BaseTool { formatPrompt(): string; ${HOOK} }`,
    [],
  ],
  [
    "a computed hook",
    `const key = "formatPrompt"; class T extends BaseTool { [key]() {} }`,
    ["T missing-declaration"],
  ],
  ["an async hook", `${DECLARE} class T extends BaseTool { async ${HOOK} }`, ["T async-hook"]],
  ["a generator hook", `${DECLARE} class T extends BaseTool { *${HOOK} }`, ["T async-hook"]],
  [
    "a field hook",
    `${DECLARE} class T extends BaseTool { formatPrompt = () => ""; }`,
    ["T field-hook"],
  ],
  ["a getter hook", `${DECLARE} class T extends BaseTool { get ${HOOK} }`, ["T field-hook"]],
  [
    "a hook set by the constructor",
    `class T extends BaseTool { constructor(f) { super(); this.formatPrompt = f; } }`,
    ["T field-hook"],
  ],
  [
    "a parameter property hook",
    `class T extends BaseTool { constructor(public formatPrompt) { super(); } }`,
    ["T field-hook"],
  ],
  [
    "a hook put on the prototype",
    `class T extends BaseTool {} T.prototype.formatPrompt = async function () {}; ${CALL}(T);`,
    ["T async-hook"],
  ],
  [
    "a hook copied to the prototype",
    `class T extends BaseTool {} Object.assign(T.prototype, { ${HOOK} }); ${CALL}(T);`,
    [],
  ],
  [
    "methods copied from an unknown object",
    `class T extends BaseTool {} Object.assign(T.prototype, more); ${CALL}(T);`,
    ["T unresolved"],
  ],
  [
    "methods mixed in through an interface",
    `interface T extends Hints {} ${DECLARE} class T extends BaseTool {}`,
    ["T unresolved"],
  ],
  [
    "both final methods",
    "class T extends BaseTool { toPrompt() {} invoke = () => {}; }",
    ["T final-override", "T final-override"],
  ],
  [
    "two decorators",
    `${DECLARE} ${DECLARE} class T extends BaseTool { ${HOOK} }`,
    ["T duplicate-declaration"],
  ],
  [
    "a decorator and a call",
    `${DECLARE} class T extends BaseTool { ${HOOK} } ${CALL}(T);`,
    ["T duplicate-declaration"],
  ],
  [
    "a call in each branch",
    `class T extends BaseTool { ${HOOK} } if (x) ${CALL}(T); else InjectPrompt(${CLOSED})(T);`,
    ["T invalid-desk-position"],
  ],
  [
    "a call on unknown classes",
    `class T extends BaseTool { ${HOOK} } all().forEach((each) => ${CALL}(each));`,
    ["T unresolved", "null unresolved"],
  ],
  [
    "a closed position on unknown classes",
    `for (const each of all()) InjectPrompt(${CLOSED})(each);`,
    ["null unresolved", "null invalid-desk-position"],
  ],
  [
    "a decorator on the hook",
    `abstract class T extends BaseTool { ${DECLARE} ${HOOK} }`,
    ["null not-a-tool"],
  ],
  ["a call on an instance", `class T extends BaseTool {} ${CALL}(new T());`, ["null not-a-tool"]],
  [
    "a hook from another decorator",
    `const Hint = (B) => class extends B { ${HOOK} }; ${DECLARE} @Hint class T extends BaseTool {}`,
    ["T unresolved"],
  ],
  ["a class that is no tool", `${DECLARE} class T extends Map { ${HOOK} }`, ["T not-a-tool"]],
  [
    "an override under a declared parent",
    `${DECLARE} class P extends BaseTool { ${HOOK} } class T extends P { ${HOOK} }`,
    [],
  ],
  [
    "an abstract base",
    `abstract class P extends BaseTool { ${HOOK} } ${DECLARE} class A extends P {} class B extends P {}`,
    ["B missing-declaration"],
  ],
  [
    "a parent's field over a method",
    `abstract class P extends BaseTool { formatPrompt = f; } ${DECLARE} class T extends P { ${HOOK} }`,
    ["P field-hook", "T field-hook"],
  ],
  [
    "a circle of classes",
    `class A extends B { ${HOOK} } class B extends A {}`,
    ["A unresolved", "B unresolved"],
  ],
  [
    "a base chosen at run time",
    `${DECLARE} class A extends BaseTool { ${HOOK} } class B extends BaseTool {} class T extends (x ? B : A) { ${HOOK} }`,
    ["T unresolved"],
  ],
])("%s", (_, code, expected) => {
  expect(verdicts(IMPORT + code)).toEqual(expected);
});

describe("a base that is not marked abstract", () => {
  const base = `${IMPORT}export class P extends BaseTool { ${HOOK} }`;
  const child = `${IMPORT}import { P } from "./p.js"; class T extends P {} ${CALL}(T);`;

  test("is accepted in JavaScript while the package only extends it", () => {
    expect(verdicts({ "p.js": base, "t.js": child })).toEqual([]);
    expect(verdicts({ "p.js": base, "t.js": `${child} new P();` })).toEqual([
      "P missing-declaration",
    ]);
    expect(verdicts({ "p.js": base })).toEqual(["P missing-declaration"]);
  });

  test("is accepted in CommonJS too", () => {
    const head = `const { BaseTool, InjectPrompt } = require("inject-prompt");`;
    const files = {
      "base/index.js": `${head} module.exports = class extends BaseTool { ${HOOK} };`,
      "t.js": `${head} const P = require("./base"); module.exports = ${CALL}(class extends P {});`,
    };
    expect(verdicts(files)).toEqual([]);
  });

  test("is accepted with the JSDoc tag", () => {
    expect(verdicts({ "p.js": base.replace("export", "/** @abstract */ export") })).toEqual([]);
  });

  test("is accepted in TypeScript only if nobody else can construct it", () => {
    expect(verdicts({ "p.ts": base, "t.ts": child })).toEqual(["P missing-declaration"]);
    expect(verdicts(`${base.replace("export", "")} ${DECLARE} class T extends P {}`)).toEqual([]);
    expect(verdicts(base.replace(HOOK, `protected constructor() { super(); } ${HOOK}`))).toEqual(
      [],
    );
  });
});

describe("a mixin", () => {
  const mixins = `${IMPORT}
    export const Hinted = (Base) => class extends Base { ${HOOK} };
    export function Placed(Base) { ${DECLARE} class WithPlace extends Base {} return WithPlace; }`;
  const using = (code: string) =>
    verdicts({
      "mixins.ts": mixins,
      "t.ts": `${IMPORT}import { Hinted, Placed } from "./mixins";\n${code}`,
    });

  test.each([
    [`${DECLARE} class T extends Hinted(BaseTool) {}`, []],
    [`const Base = Hinted(BaseTool); ${DECLARE} class T extends Base {}`, []],
    ["class T extends Placed(Hinted(Hinted(BaseTool))) {}", []],
    ["class T extends Hinted(Object) {}", []],
    [
      "class T extends [Hinted].reduce((B, mixin) => mixin(B), BaseTool) {}",
      ["T missing-declaration"],
    ],
    [
      `import { Mixin } from "ts-mixer"; ${DECLARE} class T extends Mixin(class {}, BaseTool) { ${HOOK} }`,
      [],
    ],
    ["class T extends Hinted(BaseTool) {}", ["T missing-declaration"]],
    ["const T = Hinted(BaseTool); new T();", ["T missing-declaration"]],
    ["const T = Placed(BaseTool);", ["T missing-hook"]],
    [`const T = Hinted(BaseTool); InjectPrompt(${CLOSED})(T);`, ["T invalid-desk-position"]],
  ])("follows the prototype chain in: %s", (code, expected) => {
    expect(using(code)).toEqual(expected);
  });

  test("is reported once for a fault of its own", () => {
    const text = `${IMPORT}const M = (B) => { @InjectPrompt(${CLOSED}) class Own extends B { ${HOOK} } return Own; }; class T extends M(BaseTool) {}`;
    expect(verdicts(text)).toEqual(["Own invalid-desk-position"]);
  });
});

describe("a published class", () => {
  const kit = `${IMPORT}
    export declare class Search extends BaseTool { formatPrompt(): string; }
    export declare class Plain extends BaseTool { execute(): void; }
    export declare function Logged<T>(Base: T): T;
    declare const Mixed_base: { new (): object } & typeof Search;
    export declare class Mixed extends Mixed_base {}`;
  const extending = (base: string) =>
    check({
      "node_modules/kit/index.d.ts": kit,
      "t.ts": `${IMPORT}import * as kit from "kit"; class T extends kit.${base} { ${HOOK} }`,
    });

  test.each(["Search", "Mixed"])(
    "with a hook has an unknown declaration, not a missing one: %s",
    (base) => {
      expect(extending(base)).toMatchObject({ diagnostics: [], tools: [{ position: "unknown" }] });
    },
  );

  test("without a hook has no declaration to inherit", () => {
    expect(extending("Plain").diagnostics).toMatchObject([{ code: "missing-declaration" }]);
  });

  test("from a mixin whose body is hidden leaves the declaration unresolved", () => {
    expect(extending("Logged(BaseTool)").diagnostics).toMatchObject([{ code: "unresolved" }]);
  });
});

test("BaseTool reached by its path in this repository is still a tool", () => {
  const file = fileURLToPath(new URL("unsaved.ts", import.meta.url));
  const text = `import { InjectPrompt } from "inject-prompt"; import { BaseTool } from "../../core/src/index.js";
    ${DECLARE} class A extends BaseTool { ${HOOK} } class B extends BaseTool { ${HOOK} }`;
  expect(new Checker().check(file, text)).toMatchObject({
    diagnostics: [],
    tools: [{ className: "A" }, { className: "B" }],
  });
});

test("each tool is listed with its name and its nearest declaration", () => {
  const { tools } = check(`${IMPORT}const NAME = "parent";
    ${DECLARE} abstract class Parent extends BaseTool { readonly name: string = NAME; ${HOOK} }
    @InjectPrompt({ chat: null, desk: "instruction_prompt" }) class Moved extends Parent { name = "moved"; }
    class Sibling extends Parent {}
    class Quiet extends BaseTool { constructor(readonly name: string) { super(); } }`);
  const usual = { chat: "system_msg_prompt", desk: "system_prompt" };
  expect(tools).toMatchObject([
    { className: "Parent", name: "parent", abstract: true, position: usual },
    {
      className: "Moved",
      name: "moved",
      abstract: false,
      position: { chat: null, desk: "instruction_prompt" },
    },
    { className: "Sibling", name: "parent", position: usual },
    { className: "Quiet", name: null, position: null },
  ]);
});

test("a base from a package is followed to us through another package", () => {
  const files = {
    "node_modules/outer/package.json": `{ "dependencies": { "inner": "1" } }`,
    "node_modules/outer/index.d.ts": `import { Inner } from "inner"; export declare class Outer extends Inner {}`,
    "node_modules/inner/package.json": `{ "dependencies": { "inject-prompt": "1" } }`,
    "node_modules/inner/index.d.ts": `${IMPORT}export declare class Inner extends BaseTool {}`,
    "base.ts": `import { Outer } from "outer"; export abstract class Base extends Outer {}`,
    "tool.ts": `import { Base } from "./base.js"; export class T extends Base { ${HOOK} }`,
  };
  expect(verdicts(files)).toEqual(["T missing-declaration"]);
});
