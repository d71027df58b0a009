import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import { tsImport } from "tsx/esm/api";
import tseslint from "typescript-eslint";

// From source, so that linting needs no build and never judges by a stale one.
const injectPrompt = await tsImport("./eslint-plugin/src/index.ts", import.meta.url);

export default defineConfig(
  globalIgnores(["dist", "**/.cache", "coverage"]),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    extends: [injectPrompt.configs.recommended],
    // Wrong on purpose. Elsewhere, mark such a line with an inject-prompt-ignore comment.
    ignores: ["examples/wrong-declarations/tools/*.ts"],
  },
  { languageOptions: { globals: globals.node } },
  {
    files: ["packages/*/src/**", "eslint-plugin/src/**"],
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/consistent-type-imports": ["error", { disallowTypeAnnotations: false }],
    },
  },
  {
    // The tables of filters have a type, but the rule does not see it through their tuples.
    files: ["packages/core/src/prompts/jinja/{*-filters,globals}.ts"],
    rules: { "@typescript-eslint/explicit-module-boundary-types": "off" },
  },
);
