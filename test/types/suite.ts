import { projectWithBuiltPackage } from "../support/built-package.js";
import { writeFiles } from "../support/scratch.js";
import { typeErrors, type TypeScriptError } from "../support/tsc.js";
import { ACCEPTED as ACCEPTED_CLASSES } from "./accepted.js";
import { ACCEPTED_DEFINITIONS, REJECTED_DEFINITIONS } from "./defined.js";
import { REJECTED as REJECTED_CLASSES } from "./rejected.js";
import { HEADER } from "./source.js";

const ACCEPTED = { ...ACCEPTED_CLASSES, ...ACCEPTED_DEFINITIONS };
const REJECTED = { ...REJECTED_CLASSES, ...REJECTED_DEFINITIONS };

export const STRICT = { module: "nodenext", target: "es2022", strict: true, skipLibCheck: true };

/** What `tsc --init` adds. Declarations must be able to name every type that a user exports. */
export const INIT = {
  ...STRICT,
  target: "esnext",
  types: [],
  declaration: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  verbatimModuleSyntax: true,
};

/** Tests every accepted and rejected case, with each `{ version, mode, options }`. */
export function describeDeclarations(compilers): void {
  const project = projectWithBuiltPackage();
  const fileOf = (name: string) => `${name.replace(/\W+/g, "-")}.ts`;

  beforeAll(() => {
    const rejected = Object.entries(REJECTED).map(([name, [code]]) => [name, code]);
    for (const [name, code] of [...Object.entries(ACCEPTED), ...rejected]) {
      writeFiles(project, { [fileOf(name)]: HEADER + code });
    }
  });

  describe.each(compilers)(
    "TypeScript $version with $mode decorators",
    ({ version, mode, options }) => {
      let errors: TypeScriptError[];
      const said = (name: string) =>
        errors.flatMap(({ file, text }) => (file === fileOf(name) ? [text] : [])).join("\n");

      beforeAll(async () => {
        const experimentalDecorators = mode === "experimental";
        const compilerOptions = { ...options, experimentalDecorators, outDir: "out" };
        writeFiles(project, { "tsconfig.json": { compilerOptions, include: ["*.ts"] } });
        errors = await typeErrors(version, project);
      });

      test.each(Object.keys(ACCEPTED))("accepts %s", (name) => {
        expect(said(name)).toBe("");
      });

      test.each(Object.keys(REJECTED))("rejects %s, and says why", (name) => {
        expect(said(name)).toContain(REJECTED[name][1]);
      });
    },
  );
}
