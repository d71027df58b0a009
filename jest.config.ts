import { readFileSync } from "node:fs";
import type { Config } from "jest";
import { pathsToModuleNameMapper } from "ts-jest";

const { paths } = JSON.parse(readFileSync("tsconfig.json", "utf8")).compilerOptions;

export default {
  testMatch: ["**/test/**/*.test.ts"],
  modulePathIgnorePatterns: ["<rootDir>/dist/", "<rootDir>/.cache/", "<rootDir>/examples/web/"],
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": ["ts-jest", { useESM: true }] },
  moduleNameMapper: {
    ...pathsToModuleNameMapper(paths, { prefix: "<rootDir>/" }),
    "^(\\.{1,2}/.*)\\.js$": ["$1.js", "$1.ts"],
  },
  // Generous, so that a busy machine fails no test: speed is measured in bench/.
  testTimeout: 120_000,
  // Jest never frees the ES modules that a test file loaded.
  workerIdleMemoryLimit: "1GB",
} satisfies Config;
