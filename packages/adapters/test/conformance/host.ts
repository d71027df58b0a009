import { ToolSession, type ToolSessionOptions } from "inject-prompt";
import { injecting, memoryLogger } from "../../../core/test/support.js";

/** Text, tool calls, or a failure that the host should retry. */
export type Reply = string | { calls: { name: string; input: object }[] } | { overloaded: true };

/** What a model was sent. */
export interface Request {
  /** A line for each message, spelled alike for every host. */
  readonly lines: string[];
  readonly tools: { name: string; description: string; parameters: object }[];
  /** The host's own messages as plain data, without the system prompt. */
  readonly messages: { content?: unknown }[];
}

export interface Setup {
  /** With none, the host runs without the adapter. */
  readonly session?: ToolSession;
  readonly replies: Reply[];
  readonly stream?: boolean;
  readonly system?: string;
  /** Tools to define in the host's own way, by name. */
  readonly ownTools?: Record<string, () => unknown>;
  /** The names that the host's own filter turns off, asked before each call. */
  readonly filtered?: () => string[];
  /** Whether the host's own retries are on. */
  readonly retry?: boolean;
  readonly history?: unknown[];
  /** For `withToolSession`. */
  readonly options?: object;
}

export interface Conversation {
  readonly requests: Request[];
  /** Runs a turn through the host's own persistence, and gives the answer. */
  turn(input: unknown, signal?: AbortSignal): Promise<string>;
  /** What the host has stored. */
  stored(): Promise<{ lines: string[]; json: string }>;
}

/** What the conformance suite needs in order to drive a real host package. */
export interface Host {
  open(setup: Setup): Conversation;
  /** An earlier turn, and an input, with reasoning, provider options, files and unknown parts. */
  unusual(): { history: unknown[]; input: unknown };
}

export const OVERLOADED = { overloaded: true } as const;

export const calling = (...names: string[]) => ({
  calls: names.map((name) => ({ name, input: {} })),
});

export const callingWith = (name: string, input: object) => ({ calls: [{ name, input }] });

export const at = (chat: string) => ({ position: { chat, desk: null } });

/** A tool for each open position, registered backwards. Each names its position and the step. */
export const everyPosition = () => [
  injecting("last", ({ step }) => `LAST ${step}`, at("after_intermediate_msg_prompt")),
  injecting("after", ({ step }) => `AFTER ${step}`, at("after_input_msg_prompt")),
  injecting("before", ({ step }) => `BEFORE ${step}`, at("before_input_msg_prompt")),
  injecting("first", ({ step }) => `FIRST ${step}`, at("system_msg_prompt")),
];

export function sessionOf(tools, options: Partial<ToolSessionOptions> = {}) {
  const receipts = [];
  const logger = memoryLogger();
  const onReceipt = (receipt) => receipts.push(receipt);
  return { receipts, logger, session: new ToolSession({ tools, logger, onReceipt, ...options }) };
}

export const outcomesOf = ({ tools }) =>
  Object.fromEntries(tools.map(({ tool, outcome }) => [tool, outcome]));

export const toolNames = ({ tools }: Request) => tools.map(({ name }) => name);

/** Shortens each fence to `[text]`, and each break between parts or paragraphs to ` + `. */
export const line = (role: string, pieces: string[]) =>
  `${role}: ${pieces.join("\n\n")}`
    .replace(/<(context-\w+)[^>]*>\n([^]*?)\n<\/\1>/g, "[$2]")
    .replaceAll("\n\n", " + ");
