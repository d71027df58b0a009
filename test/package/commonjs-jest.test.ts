import { join } from "node:path";
import { projectWithBuiltPackage } from "../support/built-package.js";
import { output } from "../support/run.js";
import { CHECKOUT, writeFiles } from "../support/scratch.js";
import { INJECTED, MEMORY } from "./fixtures.js";

const cwd = projectWithBuiltPackage();

test("a CommonJS Jest project decorates a tool and runs an agent, with no flags", async () => {
  writeFiles(cwd, {
    "package.json": { jest: { preset: "ts-jest", cacheDirectory: "<rootDir>/cache" } },
    "tsconfig.json": {
      compilerOptions: { module: "nodenext", target: "es2022", isolatedModules: true },
    },
    "memory.ts": MEMORY,
    "memory.test.ts": `import { runAgent } from "./memory";
      test("injects", () => expect(runAgent()).resolves.toBe("${INJECTED}"), 60_000);`,
  });
  const jest = [join(CHECKOUT, "node_modules/jest/bin/jest.js"), "--runInBand", "--json"];
  const report = JSON.parse(await output(process.execPath, jest, { cwd }));
  expect(report).toMatchObject({ numPassedTests: 1, numTotalTests: 1 });
});
