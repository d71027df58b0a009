// Random class hierarchies, one class to a file, written in random ways.
import fc from "fast-check";

/** Picks the first value `weight` times as often as each other one. */
const mostly = <const T>(weight: number, usual: T, ...others: T[]) =>
  fc.constantFrom(...Array<T>(weight).fill(usual), ...others);

const position = fc.record({
  chat: mostly(
    14,
    "system_msg_prompt",
    "after_input_msg_prompt",
    null,
    null,
    null,
    "reformat_input_prompt",
    "system_prompt",
  ),
  desk: mostly(
    8,
    "system_prompt",
    "instruction_prompt",
    null,
    null,
    null,
    "purpose_prompt",
    undefined,
  ),
});

const declaration = fc.record({
  position,
  spelling: fc.constantFrom("inline", "constant", "spread", "stored", "wrapped"),
  isPlainCall: fc.boolean(),
});

const MEMBERS = {
  none: "",
  method: `formatPrompt() { return "text"; }`,
  async: `async formatPrompt() { return "text"; }`,
  generator: "*formatPrompt() {}",
  field: `formatPrompt = () => "text";`,
  getter: `get formatPrompt() { return () => "text"; }`,
  invoke: "invoke() {}",
  toPrompt: "toPrompt = () => null;",
  untrusted: "readonly untrusted = true;",
  trusted: "readonly untrusted = false;",
};

const classSpec = fc.record({
  parent: fc.nat(),
  root: mostly(12, "BaseTool", "Object"),
  importStyle: fc.constantFrom("named", "renamed", "namespace", "barrel"),
  mixins: fc.array(mostly(2, "Plain", "Hooked", "Hooked", "Placed"), { maxLength: 2 }),
  form: fc.constantFrom("declaration", "declaration", "abstract", "expression"),
  hook: mostly(
    8,
    "method",
    "none",
    "none",
    "none",
    "none",
    "none",
    "async",
    "generator",
    "field",
    "getter",
  ),
  override: mostly(24, "none", "invoke", "toPrompt"),
  trust: mostly(4, "none", "untrusted", "untrusted", "trusted"),
  declarations: mostly(6, 1, 0, 0, 0, 0, 2).chain((length) =>
    fc.array(declaration, { minLength: length, maxLength: length }),
  ),
});

type ClassSpec = typeof classSpec extends fc.Arbitrary<infer Spec> ? Spec : never;

const MIXINS = `import { InjectPrompt } from "inject-prompt";
export const Plain = (Base) => class extends Base {};
export function Hooked(Base) { return class extends Base { ${MEMBERS.method} }; }
export function Placed(Base) {
  @InjectPrompt({ chat: "before_input_msg_prompt", desk: null })
  class WithPlace extends Base {}
  return WithPlace;
}`;

/** An import of `name`, and how the file then spells it. */
function importing(style: ClassSpec["importStyle"], name: string, module: string, barrel: string) {
  if (style === "named") return [`import { ${name} } from "${module}";`, name];
  if (style === "renamed")
    return [`import { ${name} as My${name} } from "${module}";`, `My${name}`];
  if (style === "namespace")
    return [`import * as of${name} from "${module}";`, `of${name}.${name}`];
  return [`import { ${name} } from "${barrel}";`, name];
}

function classFile(spec: ClassSpec, index: number, parent: number | undefined) {
  const name = `Tool${index}`;
  const [importInject, inject] = importing(
    spec.importStyle,
    "InjectPrompt",
    "inject-prompt",
    "./kit",
  );
  const [importBase, base] =
    parent !== undefined
      ? importing(spec.importStyle, `Tool${parent}`, `./tool${parent}`, `./barrel${parent}`)
      : spec.root === "BaseTool"
        ? importing(spec.importStyle, "BaseTool", "inject-prompt", "./kit")
        : ["", "Object"];
  const head = [importInject, importBase, `import * as mixins from "./mixins";`];
  const [before, after]: [string[], string[]] = [[], []];

  spec.declarations.forEach(({ position, spelling, isPlainCall }, n) => {
    const literal = JSON.stringify(position);
    const [setUp, decorator] = {
      inline: ["", `${inject}(${literal})`],
      constant: [`const at${n} = ${literal} as const;`, `${inject}(at${n})`],
      spread: [`const at${n} = ${literal};`, `${inject}({ chat: "unused", ...at${n} })`],
      stored: [`const here${n} = ${inject}(${literal});`, `here${n}`],
      wrapped: [`function here${n}(target) { ${inject}(${literal})(target); }`, `here${n}`],
    }[spelling];
    head.push(setUp);
    if (isPlainCall || spec.form === "expression") after.push(`${decorator}(${name});`);
    else before.push(`@${decorator}`);
  });

  const heritage = spec.mixins.reduce((inner, mixin) => `mixins.${mixin}(${inner})`, base);
  const opening = {
    declaration: `class ${name}`,
    abstract: `abstract class ${name}`,
    expression: `const ${name} = class`,
  }[spec.form];
  const body = `name = "tool"; description = "A tool."; execute() {}\n${MEMBERS[spec.hook]}\n${MEMBERS[spec.override]}\n${MEMBERS[spec.trust]}`;
  return [
    ...head,
    ...before,
    `export ${opening} extends ${heritage} {\n${body}\n};`,
    ...after,
  ].join("\n");
}

export const hierarchy = fc.array(classSpec, { minLength: 2, maxLength: 6 }).map((specs) => {
  const files: Record<string, string> = {
    "kit.ts": `export * from "inject-prompt";`,
    "mixins.ts": MIXINS,
  };
  const parents = specs.map(({ parent }, index) =>
    parent % (index + 1) === index ? undefined : parent % (index + 1),
  );
  const classes = specs.map((spec, index) => {
    const parent = parents[index];
    files[`tool${index}.ts`] = classFile(spec, index, parent);
    files[`barrel${index}.ts`] = `export * from "./tool${index}";`;
    // An expression cannot be marked abstract, so it counts as such while it is only extended.
    const isAbstract =
      spec.form === "abstract" || (spec.form === "expression" && parents.includes(index));
    return { name: `Tool${index}`, module: `tool${index}`, parent, isAbstract };
  });
  return { files, classes };
});
