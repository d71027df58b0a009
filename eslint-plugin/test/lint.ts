import { Linter } from "eslint";
import plugin from "inject-prompt/eslint-plugin";
import tseslint from "typescript-eslint";

export const PARSER: Linter.Config = {
  files: ["**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}"],
  languageOptions: { parser: tseslint.parser },
};

/** Lints `text` as the unsaved content of a file, under the recommended preset unless told otherwise. */
export function lint(
  text: string,
  { cwd = process.cwd(), file = "tool.ts", config = [plugin.configs.recommended] } = {},
) {
  return new Linter({ cwd }).verify(text, [PARSER, ...config], file);
}

/** Each message's code. One with none, such as a parser's, shows its text instead. */
export function codesOf(messages: Linter.LintMessage[]) {
  return messages.map(({ messageId, message }) => messageId ?? message);
}
