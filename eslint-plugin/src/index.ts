import type { Linter } from "eslint";
// The plugin is this module itself. `import`, `require` and the preset then all hold one object,
// and ESLint refuses a config in which two objects claim one plugin name.
import * as self from "./index.js";
import type { rules } from "./rules.js";

export { rules } from "./rules.js";

const plugin: { meta: typeof meta; rules: typeof rules; configs: typeof configs } = self;

export const meta = { name: "inject-prompt", version: "0.1.0", namespace: "inject-prompt" };

export const configs: { readonly recommended: Linter.Config } = {
  recommended: {
    name: "inject-prompt/recommended",
    // ESLint gives a rule one severity, so the CLI's warnings come under a second prefix.
    plugins: { "inject-prompt": plugin, "inject-prompt-warn": plugin },
    rules: {
      "inject-prompt/valid-position": "error",
      "inject-prompt/consistent-declaration": ["error", { only: "errors" }],
      "inject-prompt/pure-format-prompt": ["error", { only: "errors" }],
      "inject-prompt-warn/consistent-declaration": ["warn", { only: "warnings" }],
      "inject-prompt-warn/pure-format-prompt": ["warn", { only: "warnings" }],
    },
  },
};

export default plugin;
