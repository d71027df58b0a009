import type { Logger, PromptPosition } from "../../../core/src/index.js";
import { checkFields, type FieldRules, isObject, isText } from "../../../core/src/internal.js";
import type { ListedTool } from "./list-tools.js";

/** Where something of the server's goes, as `@InjectPrompt` takes it. */
interface Injection extends PromptPosition {
  /** Its tool's name in receipts, `policy` and `activeTools`. It is used as given. */
  readonly name?: string;
}

interface ResourceInjection extends Injection {
  readonly uri: string;
}

export interface McpToolsOptions {
  /** Which tools to take: their names on the server, or a test. Default all. */
  readonly tools?: readonly string[] | ((tool: ListedTool) => boolean);
  /** Goes before each name, with `_`, to keep several servers apart. */
  readonly prefix?: string;
  /** Where the server's instructions go. Without it, they are not injected. */
  readonly instructions?: Injection;
  /** The resources to inject, and where each goes. */
  readonly resources?: readonly ResourceInjection[];
  /** The deadline for each request to the server. Default 60,000. */
  readonly timeoutMs?: number;
  /** Aborts the loading. Later requests have the signal of their own run. */
  readonly signal?: AbortSignal;
  /** Is warned of each tool that is left out. Default: winston, on stderr. */
  readonly logger?: Logger;
}

const isListOf = (value: unknown, accepts: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(accepts);

const isResource = (value: unknown): boolean => isObject(value) && isText(value.uri);

/** Positions are left to `InjectPrompt`, so that its errors apply. */
const RULES: FieldRules<McpToolsOptions> = {
  tools: [
    "a list of names, or a function",
    (value) => typeof value === "function" || isListOf(value, isText),
  ],
  prefix: ["a string", (value) => typeof value === "string"],
  instructions: ['a position, as in { chat: "system_msg_prompt", desk: null }', isObject],
  resources: ["a list of { uri, chat, desk }", (value) => isListOf(value, isResource)],
  timeoutMs: ["a number above 0", (value) => typeof value === "number" && value > 0],
  signal: ["an AbortSignal", (value) => isObject(value) && "aborted" in value],
  logger: ["a logger with a warn method", (value) => isObject(value) && "warn" in value],
};

export function checkOptions(options: McpToolsOptions): void {
  checkFields("options", options, RULES);
}
