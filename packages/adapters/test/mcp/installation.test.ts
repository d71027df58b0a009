import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { projectWithBuiltPackage } from "../../../../test/support/built-package.js";
import { output } from "../../../../test/support/run.js";
import {
  CHECKOUT,
  linkFromCheckout,
  scratchFolder,
  writeFiles,
} from "../../../../test/support/scratch.js";
import { typeErrors } from "../../../../test/support/tsc.js";

const project = projectWithBuiltPackage();

test("both official clients type-check with no cast, and a closed position does not", async () => {
  const compilerOptions = {
    module: "nodenext",
    strict: true,
    exactOptionalPropertyTypes: true,
    skipLibCheck: true,
    noEmit: true,
  };
  writeFiles(project, { "tsconfig.json": { compilerOptions } });
  cpSync(
    join(CHECKOUT, "packages/adapters/test/mcp/fixtures/typed-use.ts"),
    join(project, "use.ts"),
  );
  expect(await typeErrors(7, project)).toEqual([]);
});

describe("the built package, with no MCP SDK installed", () => {
  const cwd = scratchFolder();

  beforeAll(() => {
    const { dependencies } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
    for (const name of Object.keys(dependencies)) {
      linkFromCheckout(`node_modules/${name}`, join(cwd, "node_modules", name));
    }
    for (const name of ["package.json", "dist"]) {
      const installed = join(cwd, "node_modules/inject-prompt", name);
      cpSync(join(CHECKOUT, name), installed, { recursive: true });
    }
  });

  test.each([
    ["module", "await import"],
    ["commonjs", "require"],
  ])("loads as a %s, and says what to install", async (type, load) => {
    const program = `
      const { ToolSession } = ${load}("inject-prompt");
      const { loadMcpTools } = ${load}("inject-prompt/mcp");
      console.log(new ToolSession({ tools: [] }).definitions);
      loadMcpTools({ command: "node" }).catch((error) => console.log(error.message));`;
    const stdout = await output(process.execPath, [`--input-type=${type}`, "-e", program], { cwd });
    expect(stdout).toMatch(/^\[\]\n.*Install @modelcontextprotocol\/client, and pass a connected/);
  });
});
