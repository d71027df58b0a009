import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, scratchFolder } from "../test/support/scratch.js";
import { typeErrors } from "../test/support/tsc.js";

const scratch = scratchFolder();

test.each([6, 7] as const)("with TypeScript %d, Mastra and ADK need no cast", async (version) => {
  const project = join(scratch, "tsconfig.json");
  const files = ["support/mastra-typed.ts", "support/adk-typed.ts"].map((file) =>
    join(CHECKOUT, "integration", file),
  );
  const compilerOptions = { typeRoots: [join(CHECKOUT, "node_modules/@types")] };
  const tsconfig = {
    extends: join(CHECKOUT, "tsconfig.json"),
    compilerOptions,
    files,
    include: [],
  };
  writeFileSync(project, JSON.stringify(tsconfig));

  expect(await typeErrors(version, CHECKOUT, ["-p", project])).toEqual([]);
});
