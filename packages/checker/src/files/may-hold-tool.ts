import { hasPlainAncestry } from "./plain-ancestry.js";
import type { Disk } from "./program.js";

/** The key `desk` gives away a declaration that is handed to a factory or a wrapper. */
const OUR_NAMES = /inject-prompt|InjectPrompt|formatPrompt|BaseTool|\bdesk["']?\s*[:,}]/;

/** `class A extends B`, unless B is a built-in error. Comments and type parameters may intervene. */
const SUBCLASS = /\bclass\b\s*(?:[^\s<{/]+\s*)?(?:[</]|extends\b(?!\s+Error\s*\{))/g;

/** A decorator in front of a class, as opposed to a JSDoc tag or a scoped package's name. */
const DECORATOR = /(?:^|[;}=(]|\b(?:export|default|return))[ \t]*@[\p{L}_$(]/mu;

/** `[MyTool, OtherTool].forEach(declare)`. */
const LOOP_ON_CLASSES = /[A-Z][a-z]*,?\s*\]\.forEach\(/;

/** `declare(MyTool)`: a call whose one argument is named like a class. */
const CALL_ON_CLASS = /\(\s*(?:\w+\.)?(?!Boolean|Number|String|[A-Z_\d]{2,}\b)[A-Z][\w$]*\s*\)/;

export const namesUs = (text: string): boolean => OUR_NAMES.test(text);

/** Whether a file is worth parsing. Most files of most projects are not. */
export function mayHoldTool(path: string, text: string, disk: Disk): boolean {
  if (namesUs(text) || CALL_ON_CLASS.test(text)) return true;
  if (text.includes("].forEach(") && LOOP_ON_CLASSES.test(text)) return true;
  if (!text.includes("class")) return false;
  if (text.includes("@") && DECORATOR.test(text)) return true;
  return [...text.matchAll(SUBCLASS)].some(
    ({ index }) => !hasPlainAncestry({ path, text }, index, disk),
  );
}
