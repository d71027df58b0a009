import { BaseTool, createPromptContext, InjectPrompt, PromptCollector } from "inject-prompt";

export const SYSTEM = { chat: "system_msg_prompt", desk: "system_prompt" } as const;

export const ctx = createPromptContext({ input: "Hello" });

/** A tool whose hook is `hook`. `members` are set on the instance. */
export function injecting(name, hook, { position = SYSTEM, ...members } = {}) {
  class Injecting extends BaseTool {
    name = name;
    description = `The ${name} tool.`;
    formatPrompt(...args) {
      return hook(...args);
    }
  }
  InjectPrompt(position)(Injecting);
  return Object.assign(new Injecting(), members);
}

export function callable(name, execute, members = {}) {
  class Callable extends BaseTool {
    name = name;
    description = `The ${name} tool.`;
    execute(args, toolCtx) {
      return execute(args, toolCtx);
    }
  }
  return Object.assign(new Callable(), members);
}

/** A busy machine can make any hook slow, so those warnings are kept apart. */
export function memoryLogger() {
  const [entries, slow] = [[], []];
  const level = (name) => (message, meta) =>
    (/ ms in formatPrompt/.test(message) ? slow : entries).push({ level: name, message, ...meta });
  return { entries, slow, error: level("error"), warn: level("warn") };
}

export function collect(tools, options = {}) {
  return new PromptCollector(tools, { logger: memoryLogger(), ...options }).collect("chat", ctx);
}

export const outcomes = ({ receipt }) =>
  Object.fromEntries(receipt.map((row) => [row.tool, row.outcome]));

export function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("Nothing was thrown.");
}

export const fail = (thrown) => () => {
  throw thrown;
};

export function deepFreeze(value) {
  Object.values(value)
    .filter((item) => item && typeof item === "object")
    .forEach(deepFreeze);
  return Object.freeze(value);
}
